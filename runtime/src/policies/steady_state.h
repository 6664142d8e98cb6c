// The firings that leave every queue between block kernels as full as they found it.
#pragma once

#include "policies/policy.h"

namespace danbi::runtime {

struct SteadyState {
    // Throws Error, naming a kernel, if the graph has none. Sources and sinks may be dynamic.
    explicit SteadyState(const GraphView &graph);

    std::vector<KernelId> order;        // from upstream to downstream
    std::vector<std::uint64_t> repeats; // in one iteration; 0 for a dynamic kernel
    std::vector<std::uint64_t> priming; // once beforehand, so that every peek finds its window full
};

} // namespace danbi::runtime
