// Finds the kernel or the queue that a user means. Both throw a CommandError that suggests a name.
#pragma once

#include "graphs/analysis/plan.h"

namespace danbi::debug_client {

const graphs::PlanKernel &find_kernel(const graphs::Plan &plan, std::string_view name);

// By the input that it feeds or, where that leaves no doubt, by its output or by the kernel that reads it.
const graphs::PlanQueue &find_queue(const graphs::Plan &plan, std::string_view name);

} // namespace danbi::debug_client
