// This knows just enough of C's grammar to find the operands of casts, shifts and comparisons. What is no
// valid C passes through, for the compiler to report.
#include "codegen/user_expression.h"

#include "graphs/model/characters.h"
#include "graphs/model/item_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace danbi::codegen {
namespace {

constexpr std::string_view integer_words =
    "char short int long signed unsigned size_t ssize_t ptrdiff_t int8_t "
    "uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t "
    "intmax_t uintmax_t";
constexpr std::string_view other_type_words = "float double complex _Complex bool _Bool const void";

// These give an address, which may be NULL, and is compared as one.
constexpr std::string_view searches = "memchr strchr strrchr strpbrk strstr";

bool is_among(std::string_view word, std::string_view words)
{
    return !word.empty() && fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

bool is_in_name(char c)
{
    return graphs::is_name_character(c) || (c & 0x80) != 0;
}

bool starts_number(std::string_view text)
{
    return graphs::is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && graphs::is_digit(text[1]));
}

std::size_t token_length(std::string_view text)
{
    std::size_t end = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (end < text.size() && text[end] != text[0])
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    const auto goes_on_number = [&] {
        return text[end] == '.' ||
               (is_among(text.substr(end, 1), "+ -") && is_among(text.substr(end - 1, 1), "e E p P"));
    };
    if (const bool is_number = starts_number(text); is_number || is_in_name(text[0])) {
        while (end < text.size() && (is_in_name(text[end]) || (is_number && goes_on_number())))
            ++end;
        return end;
    }
    if (is_among(text.substr(0, 3), "<<= >>="))
        return 3;
    return is_among(text.substr(0, 2), "<< >> -> ++ -- && || <= >= == != += -= *= /= %= &= |= ^=") ? 2 : 1;
}

class Rewriter {
public:
    Rewriter(std::string_view text, const ExpressionFields &fields, std::string_view x_as)
        : fields_(fields), x_as_(x_as)
    {
        for (std::size_t start = 0; (start = text.find_first_not_of(" \t")) != text.npos;) {
            const std::string_view word = text.substr(start, token_length(text.substr(start)));
            const bool is_member = !tokens_.empty() && is_among(tokens_.back().word, ". ->");
            const bool is_text = word[0] == '"' || (is_member && std::ranges::count(fields.texts, word) > 0);
            tokens_.push_back({text.substr(0, start), word == "x" && !is_member ? x_as : word, is_text});
            text.remove_prefix(start + word.size());
        }
    }

    std::string whole()
    {
        std::string text = list();
        while (!peek().empty())
            text += take();
        return text;
    }

    std::string record()
    {
        std::vector<std::string> unset = fields_.shared;
        std::string text;
        while (is_among(take_word(), "{ ,") && peek() == ".") {
            take();
            if (peek(1) == "=")
                std::erase(unset, peek());
            const std::string name = postfix();
            take();
            text += fmt::format(" DANBI_SET({}, ({}))", name, list(","));
        }
        // These come first, since the expression may set a part of one.
        std::string kept;
        for (const std::string &name : unset)
            kept += fmt::format(" DANBI_SET({0}, ({1}.{0}))", name, x_as_);
        return kept + text;
    }

private:
    struct Token {
        std::string_view blanks, word;
        bool is_text = false;
    };

    std::string_view peek(std::size_t ahead = 0) const
    {
        return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead].word : "";
    }

    bool at_end() const { return peek().empty() || is_among(peek(), ") ] }"); }

    bool at_word() const
    {
        return !peek().empty() &&
               (is_in_name(peek()[0]) || starts_number(peek()) || is_among(peek().substr(0, 1), "\" '"));
    }

    std::string take()
    {
        if (peek().empty())
            return "";
        const Token &token = tokens_[next_++];
        return fmt::format("{}{}", token.blanks, token.word);
    }

    std::string_view take_word()
    {
        const std::string_view word = peek();
        take();
        return word;
    }

    // Up to a closing bracket, or to `end`. The operators that bind less tightly than a comparison only
    // separate operands.
    std::string list(std::string_view end = "")
    {
        std::string text = equality();
        while (!at_end() && peek() != end) {
            text += take();
            text += equality();
        }
        return text;
    }

    std::string equality() { return comparisons("== !=", &Rewriter::relation); }
    std::string relation() { return comparisons("< <= > >=", &Rewriter::shifts); }

    // An operand that mentions a text may be one. Only the compiler can tell.
    std::string comparisons(std::string_view signs, std::string (Rewriter::*operand)())
    {
        const auto start = tokens_.begin() + next_;
        std::string text = (this->*operand)();
        while (is_among(peek(), signs)) {
            const std::string sign = take(), other = (this->*operand)();
            const auto end = tokens_.begin() + next_;
            const bool has_text =
                std::any_of(start, end, [](const Token &token) { return token.is_text; }) &&
                std::none_of(start, end, [](const Token &token) { return is_among(token.word, searches); });
            text = has_text ? fmt::format(" DANBI_COMPARE(({}),{}, ({}))", text, sign, other)
                            : text + sign + other;
        }
        return text;
    }

    bool at_time() const
    {
        return peek() == "time" && peek(1) == "(" && peek(2).starts_with('"') && peek(3) == ")";
    }

    std::string time_literal()
    {
        Token &quoted = tokens_[next_ + 2];
        quoted.is_text = false;
        next_ += 4;
        const auto time = graphs::parse_time(quoted.word.substr(1, quoted.word.size() - 2));
        return time ? fmt::format(" INT64_C({})", *time)
                    : fmt::format(" DANBI_NO_SUCH_TIME({})", quoted.word);
    }

    std::string shifts()
    {
        std::string text = sum();
        while (is_among(peek(), "<< >>")) {
            const std::string shift = take();
            const std::string_view first = peek();
            const std::string count = sum();
            const bool is_literal =
                count.ends_with(first) && count.find_first_not_of(" 0123456789") == count.npos;
            const bool is_below_32 = first.size() < 2 || (first.size() == 2 && first < "32");
            text = is_literal && is_below_32 ? text + shift + count
                                             : fmt::format(" DANBI_SHIFT(({}),{}, ({}))", text, shift, count);
        }
        return text;
    }

    std::string sum()
    {
        std::string text = term(false);
        while (is_among(peek(), "+ - * / %")) {
            text += take();
            text += term(true);
        }
        return text;
    }

    std::string term(bool follows_sign)
    {
        const std::size_t start = next_;
        const std::string text = unary();
        const bool is_time = next_ >= start + 2 && tokens_[next_ - 2].word == "." &&
                             std::ranges::count(fields_.times, tokens_[next_ - 1].word) > 0;
        return is_time && (follows_sign || is_among(peek(), "+ - * / %"))
                   ? fmt::format(" DANBI_KNOWN_TIME({})", text)
                   : text;
    }

    // How many words of a type stand in the parentheses that come next, if they hold nothing else.
    std::size_t type_length(bool only_integer) const
    {
        std::size_t end = 1;
        while (is_among(peek(end), integer_words) || (!only_integer && is_among(peek(end), other_type_words)))
            ++end;
        return peek() == "(" && peek(end) == ")" && peek(end + 1) != "{" ? end - 1 : 0;
    }

    std::string unary()
    {
        // Nesting is followed only so far, so that no expression can overflow the stack.
        constexpr int deepest = 256;
        if (depth_ == deepest)
            return "";
        ++depth_;
        std::string text;
        if (is_among(peek(), "sizeof _Alignof") && peek(1) == "(") {
            text = take();
            text += group();
        } else if (is_among(peek(), "+ - ! ~ * & ++ -- sizeof __real__ __imag__")) {
            text = take();
            text += unary();
        } else if (at_time()) {
            text = time_literal();
        } else if (type_length(true) > 0) {
            text = group();
            text.pop_back();
            text = fmt::format(" DANBI_CAST{}, ({}))", text.substr(text.find('(')), unary());
        } else if (type_length(false) > 0) {
            text = group();
            text += unary();
        } else {
            text = postfix();
        }
        --depth_;
        return text;
    }

    std::string postfix()
    {
        std::string text;
        for (;;) {
            if (is_among(peek(), "( [ {"))
                text += group();
            else if (at_word() || is_among(peek(), ". -> ++ --"))
                text += take();
            else
                return text;
        }
    }

    std::string group()
    {
        std::string text = take();
        text += list();
        return text + take();
    }

    const ExpressionFields &fields_;
    std::string_view x_as_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    int depth_ = 0;
};

} // namespace

bool builds_record(std::string_view expression)
{
    return graphs::trimmed(expression).starts_with('{');
}

std::string defined_expression(std::string_view expression, const ExpressionFields &fields,
                               std::string_view x_as)
{
    Rewriter rewriter(expression, fields, x_as);
    return builds_record(expression) ? rewriter.record() : rewriter.whole();
}

} // namespace danbi::codegen
