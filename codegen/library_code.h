// The C that only library kernels get: macros for what their use fixes, and checks of their parameters.
#pragma once

#include "graphs/analysis/plan.h"

namespace danbi::codegen {

// A bool, a number or a string.
std::string c_scalar(const graphs::Value &value);

// Whether the graph gives it a line of C.
bool has_expression(const graphs::PlanFunction &function);

// The end of the function's header. It may leave the line numbers those of the graph.
std::string library_macros(const graphs::Plan &plan, const graphs::PlanFunction &function);

// Statements of the wiring that refuse the values of one of `k->params` which the manifest does not allow.
std::string limit_checks(const graphs::PlanFunction &function, const std::string &kernel,
                         const std::string &param);

} // namespace danbi::codegen
