// Finds the regions of a graph. A region is a set of parallel block kernels that are all fed by one output,
// its entry, directly or through each other. They may fan out, peek and join, at rates that agree. A region
// takes in the chains on its way, and becomes one unit with one lock.
#pragma once

#include "policies/graph_shape.h"
#include "policies/tuning.h"

namespace danbi::runtime {

// Firings, bytes and times are all counted for one item of the entry.
struct RegionShape {
    struct Member {
        KernelId kernel;
        double firings;
    };

    // The entry's items in one batch if the members work this long. It is 0 if they are better run apart.
    std::uint64_t batch_items(double nanos, const Tuning &tuning) const;

    std::vector<Member> members; // They are listed depth first, each after those that feed it.
    QueueId entry = 0;           // This is any one of the entry's queues.
    double reach = 0;            // One firing of a member depends on at most this many items of the entry.
    double most_items = 0;       // The cache and the capacities allow a batch of this many.
    double moved_bytes = 0;      // This sums the widest port of each member.
    double border_bytes = 0;     // This sums what enters and leaves the region.
};

// `teams` has a number for each kernel. The members of a region are all of one team, and team 0 is never
// fused.
std::vector<RegionShape> find_regions(const GraphShape &graph, const std::vector<int> &teams,
                                      const Tuning &tuning);

} // namespace danbi::runtime
