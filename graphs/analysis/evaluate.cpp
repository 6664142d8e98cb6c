// C's arithmetic, with the faults that the runtime reports for it.
#include "graphs/analysis/expression.h"

#include "runtime/src/base/arithmetic.h"

#include <cmath>
#include <compare>

namespace danbi::graphs {

namespace {

using Kind = Expression::Kind;

Value integer_result(Kind kind, std::int64_t a, std::int64_t b)
{
    std::int64_t result = 0;
    bool overflows = false;
    if (kind == Kind::add)
        overflows = __builtin_add_overflow(a, b, &result);
    else if (kind == Kind::subtract)
        overflows = __builtin_sub_overflow(a, b, &result);
    else if (kind == Kind::multiply)
        overflows = __builtin_mul_overflow(a, b, &result);
    else if (a == INT64_MIN && b == -1)
        overflows = true;
    else
        result = kind == Kind::divide ? a / b : a % b;
    return overflows ? Value() : Value(result);
}

Value real_result(Kind kind, double a, double b)
{
    const double result = kind == Kind::add        ? a + b
                          : kind == Kind::subtract ? a - b
                          : kind == Kind::multiply ? a * b
                                                   : a / b;
    return std::isfinite(result) ? Value(result) : Value();
}

Value apply(Kind kind, const Value &a, const Value &b, std::string &fault)
{
    if (!a.is_number() || !b.is_number())
        return {};
    const bool is_whole = a.is_integer() && b.is_integer();
    if (kind == Kind::remainder && !is_whole) {
        fault = "'%' needs integers";
        return {};
    }
    if ((kind == Kind::divide || kind == Kind::remainder) && b.real() == 0) {
        fault = "division by zero";
        return {};
    }
    Value result =
        is_whole ? integer_result(kind, a.integer(), b.integer()) : real_result(kind, a.real(), b.real());
    if (result.is_none())
        fault = "overflow";
    return result;
}

Value call(const std::string &name, const Value &a, const Value &b, std::string &fault)
{
    if (!a.is_number() || !b.is_number())
        return {};
    const bool is_whole = a.is_integer() && b.is_integer();
    std::string own;
    Value result;
    if (is_rounding(name))
        result = is_whole ? a.integer() : arithmetic::rounding_function(name, a.real(), own);
    else if (is_whole && keeps_integers(name))
        result = arithmetic::integer_function(name, a.integer(), b.integer(), own);
    else if (name == "gcd")
        own = "needs integers for gcd()";
    else
        result = arithmetic::real_function(name, a.real(), b.real(), own);
    if (own.empty())
        return result;
    fault = "it " + own;
    return {};
}

Value compare(std::string_view sign, const Value &a, const Value &b)
{
    if (a.is_string() && b.is_string())
        return std::int64_t{(a.string() == b.string()) == (sign == "==")};
    if (!a.is_number() || !b.is_number())
        return {};
    const std::partial_ordering order =
        a.is_integer() && b.is_integer() ? a.integer() <=> b.integer() : a.real() <=> b.real();
    const char relation = std::is_lt(order) ? '<' : std::is_gt(order) ? '>' : std::is_eq(order) ? '=' : '?';
    return std::int64_t{sign == "!=" ? relation != '=' : sign.find(relation) != std::string_view::npos};
}

// Only the chosen operand can fail, but the other has a say in a type that is not settled yet.
Value choose(const Value &condition, const Expression &choice, const LeafValue &leaf, std::string &fault)
{
    if (!condition.is_number())
        return {};
    const bool holds = condition.real() != 0;
    std::string ignored;
    const Value chosen = evaluate(choice.operands[holds ? 1 : 2], leaf, fault);
    const bool is_real =
        choice.type.empty() && evaluate(choice.operands[holds ? 2 : 1], leaf, ignored).is_real();
    return is_real && chosen.is_number() ? Value(chosen.real()) : chosen;
}

} // namespace

bool is_rounding(std::string_view function)
{
    return function == "floor" || function == "ceil" || function == "round";
}

bool keeps_integers(std::string_view function)
{
    return function == "abs" || function == "min" || function == "max" || function == "gcd";
}

bool reads_streams(const Expression &expression)
{
    return expression.kind == Kind::fact || expression.kind == Kind::knows ||
           expression.kind == Kind::settled || std::ranges::any_of(expression.operands, reads_streams);
}

Value evaluate(const Expression &expression, const LeafValue &leaf, std::string &fault)
{
    if (expression.kind == Kind::constant)
        return expression.value;
    if (expression.operands.empty())
        return leaf(expression, fault);
    const auto operand = [&](std::size_t index) {
        const Value value = evaluate(expression.operands[index], leaf, fault);
        return value.is_bool() ? Value(std::int64_t{value.boolean()}) : value;
    };

    const Value first = operand(0);
    switch (expression.kind) {
    case Kind::to_real:
        return first.is_number() ? Value(first.real()) : Value();
    case Kind::negate:
        return first.is_real() ? Value(-first.real()) : apply(Kind::subtract, 0, first, fault);
    case Kind::choose:
        return choose(first, expression, leaf, fault);
    case Kind::both:
    case Kind::either: {
        const bool is_decided =
            !first.is_number() || (first.real() != 0) == (expression.kind == Kind::either);
        return compare("!=", is_decided ? first : operand(1), 0);
    }
    case Kind::call:
        return call(expression.name, first, expression.operands.size() > 1 ? operand(1) : Value(0), fault);
    case Kind::compare:
        return compare(expression.name, first, operand(1));
    default:
        return apply(expression.kind, first, operand(1), fault);
    }
}

Value evaluate(const Expression &expression, const std::function<Value(const std::string &)> &value_of,
               std::string &fault)
{
    const auto leaf = [&](const Expression &node, std::string &) {
        if (node.kind != Kind::param && node.kind != Kind::count)
            return Value();
        const Value value = value_of(node.name);
        return node.kind == Kind::param ? value : value.is_array() ? Value(value.items().size()) : Value();
    };
    return evaluate(expression, leaf, fault);
}

} // namespace danbi::graphs
