// The `danbi_function` that tells the runtime how a function's struct is laid out and what to call.
#pragma once

#include "codegen/c_text.h"
#include "graphs/analysis/plan.h"

namespace danbi::codegen {

// Defines PREFIX_function.
void add_descriptor(Lines &out, const graphs::PlanFunction &function, const std::string &prefix,
                    std::span<const graphs::Record> records);

} // namespace danbi::codegen
