#include "base/machine.h"

#include <hwloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace danbi::runtime {

namespace {

// The part of the machine that the affinity mask allows.
class Topology {
public:
    Topology()
    {
        if (hwloc_topology_init(&topology_) != 0)
            return;
        constexpr unsigned long flags =
            HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING;
        loaded_ = hwloc_topology_set_flags(topology_, flags) == 0 && hwloc_topology_load(topology_) == 0;
        // hwloc's own restriction uses the masks of all threads, but new workers inherit only this thread's.
        hwloc_cpuset_t mask = hwloc_bitmap_alloc();
        if (loaded_ && hwloc_get_cpubind(topology_, mask, HWLOC_CPUBIND_THREAD) == 0)
            hwloc_topology_restrict(topology_, mask, 0);
        hwloc_bitmap_free(mask);
    }
    ~Topology()
    {
        if (topology_)
            hwloc_topology_destroy(topology_);
    }
    Topology(const Topology &) = delete;
    Topology &operator=(const Topology &) = delete;

    std::size_t cpu_count() const
    {
        const long count =
            loaded_ ? hwloc_get_nbobjs_by_type(topology_, HWLOC_OBJ_PU) : sysconf(_SC_NPROCESSORS_ONLN);
        return static_cast<std::size_t>(std::max(count, 1L));
    }

    std::vector<std::vector<unsigned>> share_out(std::size_t workers) const
    {
        if (!loaded_)
            return {};
        hwloc_obj_t root = hwloc_get_root_obj(topology_);
        std::vector<hwloc_cpuset_t> sets(workers);
        hwloc_distrib(topology_, &root, 1, sets.data(), static_cast<unsigned>(workers), INT_MAX, 0);
        std::vector<std::vector<unsigned>> shares;
        for (hwloc_cpuset_t set : sets) {
            std::vector<unsigned> &share = shares.emplace_back();
            for (int cpu = set ? hwloc_bitmap_first(set) : -1; cpu >= 0; cpu = hwloc_bitmap_next(set, cpu))
                share.push_back(static_cast<unsigned>(cpu));
            hwloc_bitmap_free(set);
        }
        return shares;
    }

    std::vector<std::size_t> parts_around(const std::vector<unsigned> &cpus) const
    {
        std::vector<std::size_t> parts;
        hwloc_obj_t part = cpus.empty() ? nullptr : hwloc_get_pu_obj_by_os_index(topology_, cpus.front());
        for (; part; part = part->parent)
            parts.insert(parts.begin(), part->gp_index);
        return parts;
    }

private:
    hwloc_topology_t topology_ = nullptr;
    bool loaded_ = false;
};

} // namespace

std::string name_of_these_cpus()
{
    std::array<char, HOST_NAME_MAX + 1> machine{};
    gethostname(machine.data(), machine.size() - 1);
    std::array<cpu_set_t, 8> mask{};
    sched_getaffinity(0, sizeof mask, mask.data());
    return std::string(machine.data()) + ' ' +
           std::string(reinterpret_cast<const char *>(mask.data()), sizeof mask);
}

Placement place_workers(std::optional<std::size_t> workers, CpuShare share)
{
    const Topology topology;
    std::size_t usable = topology.cpu_count();
    if (const std::optional<double> quota = cgroup_limits().cpus)
        usable = std::clamp<std::size_t>(static_cast<std::size_t>(std::ceil(*quota)), 1, usable);

    Placement placement{workers.value_or(std::max<std::size_t>(usable / share.count, 1))};
    const std::size_t of_all = placement.workers * share.count;
    placement.crowded = of_all > usable;
    if (of_all <= topology.cpu_count())
        placement.cpus = topology.share_out(of_all);
    if (!placement.cpus.empty()) {
        const auto first =
            placement.cpus.begin() + static_cast<std::ptrdiff_t>(share.index * placement.workers);
        placement.cpus = std::vector(first, first + static_cast<std::ptrdiff_t>(placement.workers));
    }
    for (const std::vector<unsigned> &cpus : placement.cpus)
        placement.homes.push_back(topology.parts_around(cpus));
    return placement;
}

void confine_this_thread(const std::vector<unsigned> &cpus)
{
    if (cpus.empty())
        return;
    std::vector<cpu_set_t> sets(std::ranges::max(cpus) / CPU_SETSIZE + 1);
    const std::size_t bytes = sets.size() * sizeof(cpu_set_t);
    for (const unsigned cpu : cpus)
        CPU_SET_S(cpu, bytes, sets.data());
    sched_setaffinity(0, bytes, sets.data()); // A refusal is ignored, since it only costs locality.
}

std::uint64_t usable_memory()
{
    auto usable = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                  static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    usable = std::min(usable, cgroup_limits().memory.value_or(usable));
    rlimit address_space{};
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY)
        usable = std::min<std::uint64_t>(usable, address_space.rlim_cur / 2); // Rings are mapped twice.
    return usable;
}

} // namespace danbi::runtime
