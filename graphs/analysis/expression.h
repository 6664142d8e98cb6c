// Arithmetic on parameters: what stands inside "$( )".
#pragma once

#include "graphs/model/value.h"
#include "runtime/src/base/stream_facts.h"

#include <functional>
#include <optional>

namespace danbi::graphs {

struct Expression {
    enum class Kind {
        constant,     // `value`, an integer, a real or a string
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
        both,      // a && b
        either,    // a || b
        call,      // the function `name`, of one or two operands
        fact,      // the `property` of the kernel's input `name`; unknown channels are 1
        knows,     // whether that fact is known
        settled,   // the same kernel's parameter `name`, which depends on its inputs' descriptions
    };

    Kind kind = Kind::constant;
    Value value;
    std::string name;
    std::vector<Expression> operands;

    // Set in a Plan, where the numbers that an operator combines are all "i64" or all "f64". The parser
    // leaves it empty, and makes none of the kinds from `count` to `to_real`, nor `settled`.
    std::string type;
    streams::Property property = {};

    // The derived Tunables that this gives their value, innermost first. A run may set one in its place.
    // Those of a `count` start with its array's.
    std::vector<std::string> aliases;

    // Aliases do not count.
    bool operator==(const Expression &other) const;
};

// Parses C's arithmetic, comparisons and logic, with calls, quoted text and PORT.PROPERTY. On failure,
// `fault` says why.
std::optional<Expression> parse_expression(std::string_view text, std::string &fault);

// Computes as C does. `value_of` gives a parameter's value. Gives none if a parameter has no value, or,
// with `fault` set, on overflow or division by zero.
Value evaluate(const Expression &expression, const std::function<Value(const std::string &)> &value_of,
               std::string &fault);

// The same, where `leaf` gives the value of each node from `param` to `buffer_count` and from `fact` on, and
// may set its own fault.
using LeafValue = std::function<Value(const Expression &leaf, std::string &fault)>;
Value evaluate(const Expression &expression, const LeafValue &leaf, std::string &fault);

// The first kind of function gives an integer for any number, and the second gives one for integers.
bool is_rounding(std::string_view function);
bool keeps_integers(std::string_view function);

// Whether it can be computed only once the descriptions of the kernel's inputs are known.
bool reads_streams(const Expression &expression);

} // namespace danbi::graphs
