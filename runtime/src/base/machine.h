// What this process may use of the machine: its affinity mask, its cgroup's quotas and hwloc's topology.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace danbi::runtime {

struct Placement {
    std::size_t workers = 1;
    bool crowded = false;                        // more workers than can run at once, so spinning only wastes
    std::vector<std::vector<unsigned>> cpus;     // for each worker; empty when they are not pinned
    std::vector<std::vector<std::size_t>> homes; // the parts of the machine around each, the largest first
};

// With no number given, one worker for each CPU that both the mask and the quota allow.
//
// The CPUs are shared out among the workers, each getting a set of neighbours. With fewer workers than
// CPUs the system can so still move a worker away from another run's.
//
// Where several ranks have the same CPUs, this one is number `index` of `count`, and gets its part.
struct Roommates {
    std::size_t index = 0, count = 1;
};
Placement place_workers(std::optional<std::size_t> workers, Roommates roommates = {});

// The same for all processes that may use the same CPUs of one machine. It starts with the machine's name
// and a space.
std::string name_of_these_cpus();

void confine_this_thread(const std::vector<unsigned> &cpus);

// The least of the machine's memory, the cgroup's limit and the limit on address space.
std::uint64_t usable_memory();

struct CgroupLimits {
    std::optional<double> cpus;
    std::optional<std::uint64_t> memory;
};

// The tightest limits of this process's cgroups and their parents, in version 1 or 2. `root` stands for "/".
CgroupLimits cgroup_limits(const std::string &root = "");

} // namespace danbi::runtime
