// Finds the regions of a graph: parallel block kernels that live on the items of one output, through any
// fan-outs, peeks and joins, at rates that agree. Amounts are for each item of that output, the entry.
#pragma once

#include "engine/netlist.h"

namespace danbi::runtime {

struct RegionOutline {
    struct Member {
        std::size_t kernel;
        double firings;
    };

    // How many items a slab takes if the members work so long on one. 0 if they are better run apart.
    std::uint64_t slab_items(double nanos, const Tuning &tuning) const;

    std::vector<Member> members; // depth first, each after those that feed it
    std::size_t entry = 0;       // a queue of that output
    double reach = 0;            // the items that one firing of a member can depend on
    double most_items = 0;       // of a slab, by the cache and the capacities
    double moved_bytes = 0;      // on the widest port of each member
    double border_bytes = 0;     // that enter and leave
};

// `teams` is by kernel. A region's members are all of one team, and none is of team 0.
std::vector<RegionOutline> find_regions(const Netlist &netlist, const std::vector<int> &teams,
                                        const Settings &settings);

} // namespace danbi::runtime
