// Parses arithmetic by recursive descent.
#include "graphs/analysis/expression.h"

#include "graphs/model/characters.h"
#include "graphs/model/limits.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace danbi::graphs {

namespace {

using Kind = Expression::Kind;

struct SyntaxFault {
    std::string message;
};

struct Operator {
    std::string_view sign;
    Kind kind = Kind::compare;
};

Value number_in(std::string_view word)
{
    const bool is_hex = word.starts_with("0x") || word.starts_with("0X");
    const std::string_view digits = word.substr(is_hex ? 2 : 0);
    const char *end = digits.data() + digits.size();
    const auto checked = [&](std::from_chars_result result) {
        if (result.ec == std::errc::result_out_of_range)
            throw SyntaxFault{fmt::format("{} is out of range", word)};
        if (result.ec != std::errc() || result.ptr != end)
            throw SyntaxFault{fmt::format("'{}' is not a number", word)};
    };
    if (digits.find_first_of(is_hex ? ".pP" : ".eE") != std::string_view::npos) {
        double real = 0;
        checked(std::from_chars(end - digits.size(), end, real,
                                is_hex ? std::chars_format::hex : std::chars_format::general));
        return real;
    }
    std::int64_t integer = 0;
    checked(std::from_chars(end - digits.size(), end, integer, is_hex ? 16 : word.starts_with('0') ? 8 : 10));
    return integer;
}

bool takes_two(std::string_view function)
{
    return function == "pow" || function == "min" || function == "max" || function == "gcd";
}

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(trimmed(text)) {}

    Expression whole()
    {
        Expression result = conditional();
        if (!rest_.empty())
            unexpected("an operator");
        return result;
    }

private:
    bool take(std::string_view sign)
    {
        if (!rest_.starts_with(sign))
            return false;
        rest_ = trimmed(rest_.substr(sign.size()));
        return true;
    }

    bool take(char c) { return take({&c, 1}); }

    void descend()
    {
        if (++depth_ > limits::expression_depth)
            throw SyntaxFault{fmt::format("it is nested more than {} deep", limits::expression_depth)};
    }

    [[noreturn]] void unexpected(std::string_view wanted) const
    {
        throw SyntaxFault{rest_.empty() ? fmt::format("expected {} at the end", wanted)
                                        : fmt::format("expected {} before '{:.20}'", wanted, rest_)};
    }

    template <class... Operands>
    Expression node(Expression::Kind kind, Operands... operands)
    {
        if (++terms_ > limits::expression_terms)
            throw SyntaxFault{fmt::format("it has more than {} terms", limits::expression_terms)};
        Expression result{.kind = kind};
        (result.operands.push_back(std::move(operands)), ...);
        return result;
    }

    Expression conditional()
    {
        Expression condition = chain({{"||", Kind::either}}, &Parser::conjunction);
        if (!take('?'))
            return condition;
        descend();
        Expression if_true = conditional();
        if (!take(':'))
            unexpected("':'");
        Expression if_false = conditional();
        --depth_;
        return node(Kind::choose, std::move(condition), std::move(if_true), std::move(if_false));
    }

    Expression conjunction() { return chain({{"&&", Kind::both}}, &Parser::equality); }
    Expression equality() { return chain({{"=="}, {"!="}}, &Parser::relation); }
    Expression relation() { return chain({{"<="}, {">="}, {"<"}, {">"}}, &Parser::sum); }
    Expression sum() { return chain({{"+", Kind::add}, {"-", Kind::subtract}}, &Parser::product); }

    Expression product()
    {
        return chain({{"*", Kind::multiply}, {"/", Kind::divide}, {"%", Kind::remainder}}, &Parser::factor);
    }

    // Parses operands between operators of one precedence, from left to right.
    Expression chain(std::initializer_list<Operator> level, Expression (Parser::*operand)())
    {
        for (Expression left = (this->*operand)();;) {
            const auto *found = std::ranges::find_if(level, [this](auto each) { return take(each.sign); });
            if (found == level.end())
                return left;
            left = node(found->kind, std::move(left), (this->*operand)());
            left.name = found->kind == Kind::compare ? found->sign : "";
        }
    }

    Expression factor()
    {
        const bool is_negated = take('-'), is_denied = !is_negated && take('!');
        const bool is_signed = is_negated || is_denied || take('+');
        if (!is_signed && !take('('))
            return word();
        descend();
        Expression result = is_signed ? factor() : group();
        --depth_;
        if (is_negated)
            return node(Kind::negate, std::move(result));
        if (is_denied) {
            result = node(Kind::compare, std::move(result), Expression{.value = 0});
            result.name = "==";
        }
        return result;
    }

    Expression group()
    {
        Expression inside = conditional();
        if (!take(')'))
            unexpected("')'");
        return inside;
    }

    std::string_view take_word()
    {
        const std::string_view text = rest_.substr(0, word_length(rest_));
        rest_ = trimmed(rest_.substr(text.size()));
        return text;
    }

    Expression quoted()
    {
        const std::size_t length = quoted_length(rest_);
        if (length == 0)
            throw SyntaxFault{fmt::format("its {} is not closed", rest_.front())};
        Expression result = node(Kind::constant);
        result.value = std::string(rest_.substr(1, length - 2));
        if (result.value.string().find('\0') != std::string::npos)
            throw SyntaxFault{"a C string cannot hold a zero byte"};
        rest_ = trimmed(rest_.substr(length));
        return result;
    }

    Expression fact(std::string_view port)
    {
        const std::string_view key = take_word();
        const auto *property = std::ranges::find(streams::properties, key, streams::key_of);
        if (property == streams::properties.end()) {
            std::vector<std::string_view> keys(streams::properties.size());
            std::ranges::transform(streams::properties, keys.begin(), streams::key_of);
            throw SyntaxFault{fmt::format("a stream has no '{}'; it has {}", key, listed(keys))};
        }
        Expression result = node(Kind::fact);
        result.name = port;
        result.property = *property;
        return result;
    }

    Expression call(std::string_view name)
    {
        static const std::vector<std::string_view> functions{"abs", "ceil",  "cos",   "exp",   "floor",
                                                             "gcd", "known", "log",   "log10", "max",
                                                             "min", "pow",   "round", "sin",   "sqrt"};
        if (std::ranges::count(functions, name) == 0)
            throw SyntaxFault{
                fmt::format("there is no function '{}'; there are {}", name, fmt::join(functions, ", "))};
        descend();
        Expression result = conditional();
        std::size_t arguments = 1;
        for (; take(','); ++arguments) {
            result = node(Kind::call, std::move(result), conditional());
            result.name = name;
        }
        if (!take(')'))
            unexpected("')'");
        --depth_;
        if (takes_two(name) ? arguments < 2 || (name == "pow" && arguments > 2) : arguments > 1)
            throw SyntaxFault{fmt::format("{}() takes {}", name,
                                          name == "pow"     ? "two numbers"
                                          : takes_two(name) ? "two numbers or more"
                                                            : "one number")};
        if (name == "known") {
            if (result.kind != Kind::fact)
                throw SyntaxFault{"known() takes a property of an input, such as in.sample_rate"};
            result.kind = Kind::knows;
        } else if (arguments == 1) {
            result = node(Kind::call, std::move(result));
            result.name = name;
        }
        return result;
    }

    Expression word()
    {
        if (rest_.starts_with('$'))
            throw SyntaxFault{"inside $( ), write a parameter's name without '$'"};
        if (rest_.starts_with('\'') || rest_.starts_with('"'))
            return quoted();
        const std::string_view text = take_word();
        if (text.empty())
            unexpected("a number or a name");

        const bool is_number = is_digit(text.front()) || text.front() == '.';
        if (!is_number && take('('))
            return call(text);
        if (!is_number && take('.'))
            return fact(text);
        Expression result = node(is_number ? Kind::constant : Kind::param);
        if (is_number)
            result.value = number_in(text);
        else
            result.name = text;
        return result;
    }

    std::string_view rest_;
    std::size_t depth_ = 0;
    std::size_t terms_ = 0;
};

} // namespace

bool Expression::operator==(const Expression &other) const
{
    return std::tie(kind, value, name, operands, type, property) ==
           std::tie(other.kind, other.value, other.name, other.operands, other.type, other.property);
}

std::optional<Expression> parse_expression(std::string_view text, std::string &fault)
{
    try {
        return Parser(text).whole();
    } catch (const SyntaxFault &error) {
        fault = error.message;
        return {};
    }
}

} // namespace danbi::graphs
