// The line of C that a graph gives for a library kernel's `expression` parameter.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace danbi::codegen {

// The names of fields that matter to an expression.
struct ExpressionFields {
    std::vector<std::string> texts;  // whose comparison must not be that of their addresses
    std::vector<std::string> times;  // which may be missing, and then give no number to reckon with
    std::vector<std::string> shared; // by `x` and the result, which takes them unless it sets them
};

// Whether it has the form { .name = value, ... }.
bool builds_record(std::string_view expression);

// `expression` with the macros of <danbi/expression.h> in place of its casts to integers, its shifts, its
// comparisons of text and the times that it reckons with, with a number in place of time("..."), and with
// `x_as` in place of the variable `x`. One that builds a record becomes a DANBI_SET(name, value) for each
// field. All else keeps its spelling and its blanks.
std::string defined_expression(std::string_view expression, const ExpressionFields &fields,
                               std::string_view x_as = "x");

} // namespace danbi::codegen
