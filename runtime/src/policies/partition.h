// Shares one round of a static schedule out among the workers.
#pragma once

#include "policies/steady_state.h"

namespace danbi::runtime {

struct Stint {
    KernelId kernel;
    std::uint64_t firings; // at most; a dynamic kernel goes on until it must wait, or its time is up
};

using Partition = std::vector<std::vector<Stint>>; // for each worker, from upstream to downstream

// What a kernel has been seen to cost, with the kernels that are fused behind it.
struct MeasuredCost {
    double per_firing = 0; // nanoseconds
    double per_round = 0;
};

constexpr Nanos shortest_round = millisecond; // beside which a barrier costs little

// Each sequential kernel goes to one worker. The parallel ones are fused into one stage, which is
// replicated so that every worker has the same load.
Partition partition(const GraphView &graph, const SteadyState &steady, std::span<const MeasuredCost> costs,
                    std::uint64_t most_iterations);

} // namespace danbi::runtime
