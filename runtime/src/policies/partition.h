// Shares one round of a static schedule out among the workers.
#pragma once

#include "policies/steady_state.h"

namespace danbi::runtime {

// A worker makes at most these firings in a round. A dynamic kernel goes on until it must wait, or its time
// is up.
struct Quota {
    KernelId kernel;
    std::uint64_t firings;
};

// Each worker's quotas are listed from upstream to downstream.
using Partition = std::vector<std::vector<Quota>>;

// These are the nanoseconds that a kernel has taken, with the kernels that are fused behind it.
struct MeasuredCost {
    double per_firing = 0;
    double per_round = 0;
};

constexpr Nanos shortest_round = millisecond; // A barrier costs little beside a round of this length.

// Each sequential kernel goes to one worker. The parallel ones are fused into one stage, which is
// replicated so that every worker has the same load.
Partition partition(const GraphView &graph, const SteadyState &steady, std::span<const MeasuredCost> costs,
                    std::uint64_t most_iterations);

} // namespace danbi::runtime
