// The line of C that a graph gives for a library kernel's `expression` parameter.
#pragma once

#include <string>
#include <string_view>

namespace danbi::codegen {

// `expression` with the macros of <danbi/expression.h> in place of its casts to integers and its shifts, and
// with `x_as` in place of the variable `x`. All else keeps its spelling and its blanks.
std::string defined_expression(std::string_view expression, std::string_view x_as = "x");

} // namespace danbi::codegen
