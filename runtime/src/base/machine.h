// What this process may use of the machine: its affinity mask, its cgroup's quotas and hwloc's topology.
#pragma once

#include "caches.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace danbi::runtime {

struct Placement {
    // Returns how far up the machine's topology two workers first meet. Both must have `homes`.
    std::size_t distance(std::size_t from, std::size_t to) const;

    std::size_t workers = 1;
    bool crowded = false; // There are more workers than can run at once, so spinning only wastes time.
    // Each worker may run on its set of CPUs. There are no sets if the workers are not pinned.
    std::vector<std::vector<unsigned>> cpus;
    // Each worker lists the parts of the machine that contain it, the largest first.
    std::vector<std::vector<std::size_t>> homes;
    // Neighbouring workers have the same number here if they share a last-level cache and a NUMA node.
    std::vector<std::size_t> domains;
    std::vector<unsigned> worker_nodes; // Each worker is on this NUMA node.
    // Memory that all workers use is interleaved over these NUMA nodes. There are none if the workers share
    // one node, or the process was started with a memory policy, as by numactl.
    std::vector<unsigned> nodes;
    Caches caches;
};

// Unless a number is given, there is one worker for each CPU that both the mask and the quota allow.
//
// Each worker gets a set of neighbouring CPUs. With fewer workers than CPUs, the system can then still move a
// worker away from those of another run.
//
// Where `count` processes share the same CPUs, this one gets the part with number `index`. `synthetic`
// describes another machine in hwloc's notation, such as "package:4 numa:1 core:10 pu:2".
struct CpuShare {
    std::size_t index = 0, count = 1;
};
Placement place_workers(std::optional<std::size_t> workers, CpuShare share = {},
                        const char *synthetic = nullptr);

// All processes that may use the same CPUs of one machine get the same name. It starts with the machine's
// name and a space.
std::string name_of_these_cpus();

void confine_this_thread(const std::vector<unsigned> &cpus);

// Pages that have not been touched yet will come from these NUMA nodes in turn.
void interleave(void *pages, std::size_t bytes, const std::vector<unsigned> &nodes);

// Returns the least of the machine's memory, the cgroup's limit and the limit on address space.
std::uint64_t usable_memory();

struct CgroupLimits {
    std::optional<double> cpus;
    std::optional<std::uint64_t> memory;
};

// Returns the tightest limits of this process's cgroups and their parents, in version 1 or 2. `root` stands
// for "/".
CgroupLimits cgroup_limits(const std::string &root = "");

} // namespace danbi::runtime
