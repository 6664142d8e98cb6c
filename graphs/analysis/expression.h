// Arithmetic on parameters: what stands inside "$( )".
#pragma once

#include "graphs/model/value.h"

#include <functional>
#include <optional>

namespace danbi::graphs {

struct Expression {
    enum class Kind {
        constant,     // `value`, an integer or a real
        param,        // the parameter `name`
        count,        // the number of items in the array parameter `name`; written NAME_count
        buffer,       // the buffer `name`, tied to a library kernel's array parameter
        buffer_count, // the number of items in the buffer `name`
        to_real,      // its one operand, an i64, as an f64
        negate,       // one operand
        add,          // this and the rest: two operands
        subtract,
        multiply,
        divide,
        remainder, // i64 only
        compare,   // `name` is one of < <= > >= == !=; gives the i64 1 or 0
        choose,    // three operands: a ? b : c
    };

    Kind kind = Kind::constant;
    Value value;
    std::string name;
    std::vector<Expression> operands;

    // Set in a Plan, where the numbers that an operator combines are all "i64" or all "f64". The parser
    // leaves it empty, and makes none of the kinds from `count` to `to_real`.
    std::string type;

    bool operator==(const Expression &) const = default;
};

// Parses + - * / %, comparisons, ?:, signs, parentheses, C's numbers and names. On failure, `fault` says why.
std::optional<Expression> parse_expression(std::string_view text, std::string &fault);

// Computes as C does. `value_of` gives a parameter's value. Gives none if a parameter has no value, or,
// with `fault` set, on overflow or division by zero.
Value evaluate(const Expression &expression, const std::function<Value(const std::string &)> &value_of,
               std::string &fault);

} // namespace danbi::graphs
