// C's arithmetic, with the faults that the runtime reports for it.
#include "graphs/analysis/expression.h"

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

Value compare(std::string_view sign, const Value &a, const Value &b)
{
    if (!a.is_number() || !b.is_number())
        return {};
    const std::partial_ordering order =
        a.is_integer() && b.is_integer() ? a.integer() <=> b.integer() : a.real() <=> b.real();
    const char relation = std::is_lt(order) ? '<' : std::is_gt(order) ? '>' : std::is_eq(order) ? '=' : '?';
    return std::int64_t{sign == "!=" ? relation != '=' : sign.find(relation) != std::string_view::npos};
}

// Only the chosen operand can fail, but the other has a say in the result's type.
Value choose(const Value &condition, const Expression &choice,
             const std::function<Value(const std::string &)> &value_of, std::string &fault)
{
    if (!condition.is_number())
        return {};
    const bool holds = condition.real() != 0;
    std::string ignored;
    const Value chosen = evaluate(choice.operands[holds ? 1 : 2], value_of, fault);
    const bool is_real = evaluate(choice.operands[holds ? 2 : 1], value_of, ignored).is_real();
    return is_real && chosen.is_number() ? Value(chosen.real()) : chosen;
}

} // namespace

Value evaluate(const Expression &expression, const std::function<Value(const std::string &)> &value_of,
               std::string &fault)
{
    if (expression.kind == Kind::constant)
        return expression.value;
    if (expression.kind == Kind::param)
        return value_of(expression.name);
    if (expression.kind == Kind::count) {
        const Value array = value_of(expression.name);
        return array.is_array() ? Value(array.items().size()) : Value();
    }
    if (expression.kind == Kind::buffer || expression.kind == Kind::buffer_count)
        return {};

    const Value first = evaluate(expression.operands[0], value_of, fault);
    if (expression.kind == Kind::to_real)
        return first.is_number() ? Value(first.real()) : Value();
    if (expression.kind == Kind::negate)
        return first.is_real() ? Value(-first.real()) : apply(Kind::subtract, 0, first, fault);
    if (expression.kind == Kind::choose)
        return choose(first, expression, value_of, fault);
    const Value second = evaluate(expression.operands[1], value_of, fault);
    return expression.kind == Kind::compare ? compare(expression.name, first, second)
                                            : apply(expression.kind, first, second, fault);
}

} // namespace danbi::graphs
