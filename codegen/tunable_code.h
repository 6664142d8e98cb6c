// The part of the wiring that lets a run set parameters by name. See <danbi/tunables.h>.
#pragma once

#include "codegen/c_text.h"
#include "graphs/analysis/plan.h"

namespace danbi::codegen {

// Adds the fields of the danbi_program that list its parameters and its tunables.
void add_param_tables(Lines &out, const graphs::Plan &plan);

// A list of strings that ends with NULL, as an expression.
std::string c_string_list(const std::vector<std::string> &strings);

} // namespace danbi::codegen
