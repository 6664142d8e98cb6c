// The firings that leave every queue between block kernels as full as they found it.
#pragma once

#include "policies/policy.h"

namespace danbi::runtime {

struct SteadyState {
    // Throws Error, naming a kernel, if the graph has none. Sources and sinks may be dynamic.
    explicit SteadyState(const GraphView &graph);

    std::vector<KernelId> order;        // The kernels are listed from upstream to downstream.
    std::vector<std::uint64_t> repeats; // These firings make one iteration. A dynamic kernel has 0.
    std::vector<std::uint64_t> priming; // These firings come once beforehand, and fill every peek's window.
};

} // namespace danbi::runtime
