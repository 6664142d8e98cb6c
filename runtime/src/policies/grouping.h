// Divides a graph into the groups that workers take work from. A group is one kernel, or several block
// kernels that one batch can pass through: a chain, or a region, which is made of chains.
#pragma once

#include "policies/regions.h"

#include <functional>
#include <optional>

namespace danbi::runtime {

constexpr std::size_t longest_chain = 256;

struct GroupShape {
    // In a chain, each kernel reads the one before it through a queue that can be bypassed.
    std::vector<std::vector<KernelId>> chains;
    std::optional<RegionShape> region; // Its members are those of the chains, in the same order.
};

// The groups come upstream first. `teams` is as for find_regions. A scheduler that `plans` every firing gets
// no regions, and chains of parallel kernels only. `affords_scratch` may forbid a chain to bypass a queue.
std::vector<GroupShape> find_groups(const GraphShape &graph, const std::vector<int> &teams,
                                    const Tuning &tuning, bool plans,
                                    const std::function<bool(QueueId)> &affords_scratch);

} // namespace danbi::runtime
