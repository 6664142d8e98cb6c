// Decides which rank each kernel runs on, and which kernels other ranks may help with.
#pragma once

#include "cluster/rank_part.h"
#include "cluster/workload.h"

namespace danbi::runtime {

// Takes the number of workers of each rank, and returns the home of each kernel. Throws Error if a kernel's
// own `rank` cannot be obeyed.
std::vector<Home> distribute(const Netlist &netlist, const Workload &workload,
                             const std::vector<std::size_t> &workers, const Settings &settings);

} // namespace danbi::runtime
