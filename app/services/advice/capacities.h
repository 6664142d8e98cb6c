// The smallest capacities that keep a graph's speed: equation 11 proposes them, and a simulation checks them.
#pragma once

#include "app/services/advice/simulation.h"

namespace danbi::advice {

struct Capacity {
    std::string from, to;
    std::uint64_t present = 0, advised = 0;
};

// Only for the queues of plain pipelines: where streams part or join, one may have to wait for another by
// any number of items.
std::vector<Capacity> smallest_capacities(const Workload &workload, const Trial &trial);

} // namespace danbi::advice
