// The choices that the check and the generated wiring must both make when they settle a kernel.
#pragma once

#include "graphs/analysis/plan.h"

namespace danbi::graphs {

// Inputs that are `like` one another.
struct Agreement {
    std::vector<std::size_t> inputs;

    // Their pops may differ, so they are compared only once those are known. Others are compared first, so
    // that the parameters see what the inputs tell each other.
    bool weighs_pops = false;
};

std::vector<Agreement> agreements_of(const PlanKernel &kernel);

// The indices of the parameters that read streams, each after those that it names.
std::vector<std::size_t> settled_params_of(const PlanKernel &kernel);

// How many of its first inputs may describe an output that has no `like`. The first that knows anything does.
// In a cycle the first input may be the one that comes back, which knows nothing yet.
std::size_t carriers_of(const PlanKernel &kernel, const PlanFunction &function);

// Whether the output has one item for each of the input's, whatever the parameters are.
bool keeps_pace(const PlanRates &input, const PlanRates &output);

} // namespace danbi::graphs
