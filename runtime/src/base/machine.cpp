#include "base/machine.h"

#include <hwloc.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <map>
#include <set>

namespace danbi::runtime {

namespace {

// The part of the machine that the affinity mask allows.
class Topology {
public:
    explicit Topology(const char *synthetic)
    {
        if (hwloc_topology_init(&topology_) != 0)
            return;
        if (synthetic) {
            loaded_ = hwloc_topology_set_synthetic(topology_, synthetic) == 0 &&
                      hwloc_topology_load(topology_) == 0;
            return;
        }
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

    // Returns the first CPU of each set. Workers that are not pinned may be on any CPU.
    std::vector<hwloc_obj_t> seats_of(const std::vector<std::vector<unsigned>> &sets) const
    {
        std::vector<hwloc_obj_t> seats;
        seats.reserve(sets.size());
        for (const std::vector<unsigned> &cpus : sets)
            seats.push_back(hwloc_get_pu_obj_by_os_index(topology_, cpus.front()));
        for (std::size_t cpu = 0; loaded_ && sets.empty() && cpu < cpu_count(); ++cpu)
            seats.push_back(hwloc_get_obj_by_type(topology_, HWLOC_OBJ_PU, static_cast<unsigned>(cpu)));
        return seats;
    }

private:
    hwloc_topology_t topology_ = nullptr;
    bool loaded_ = false;
};

hwloc_obj_t part_around(hwloc_obj_t part, hwloc_obj_type_t type)
{
    while (part && part->type != type)
        part = part->parent;
    return part;
}

std::vector<std::size_t> parts_around(hwloc_obj_t part)
{
    std::vector<std::size_t> parts;
    for (; part; part = part->parent)
        parts.insert(parts.begin(), part->gp_index);
    return parts;
}

unsigned node_of(hwloc_obj_t seat)
{
    return static_cast<unsigned>(std::max(hwloc_bitmap_first(seat->nodeset), 0));
}

bool share_a_domain(hwloc_obj_t one, hwloc_obj_t other)
{
    return node_of(one) == node_of(other) &&
           part_around(one, HWLOC_OBJ_L3CACHE) == part_around(other, HWLOC_OBJ_L3CACHE) &&
           part_around(one, HWLOC_OBJ_PACKAGE) == part_around(other, HWLOC_OBJ_PACKAGE);
}

// Returns the least that any seat has of this level, or nothing if its size is unknown.
std::optional<std::uint64_t> share_of_cache(const std::vector<hwloc_obj_t> &seats, hwloc_obj_type_t level)
{
    std::map<hwloc_obj_t, std::uint64_t> sharers;
    for (hwloc_obj_t seat : seats)
        ++sharers[part_around(seat, level)];
    std::optional<std::uint64_t> least;
    for (const auto &[cache, count] : sharers)
        if (cache && cache->attr->cache.size > 0)
            least = std::min<std::uint64_t>(least.value_or(UINT64_MAX), cache->attr->cache.size / count);
    return least;
}

// The bounds keep a batch long enough to be worth its call, and short enough to share the work out.
Caches caches_of(const std::vector<hwloc_obj_t> &seats)
{
    Caches caches;
    caches.first = std::clamp<std::uint64_t>(share_of_cache(seats, HWLOC_OBJ_L1CACHE).value_or(caches.first),
                                             16 << 10, 64 << 10);
    caches.second = std::clamp<std::uint64_t>(
        share_of_cache(seats, HWLOC_OBJ_L2CACHE).value_or(caches.second), 128 << 10, 1 << 20);
    caches.third = share_of_cache(seats, HWLOC_OBJ_L3CACHE).value_or(32 * caches.second);
    return caches;
}

bool has_memory_policy()
{
    int mode = MPOL_DEFAULT;
    syscall(SYS_get_mempolicy, &mode, nullptr, 0, nullptr, 0);
    return mode != MPOL_DEFAULT;
}

std::vector<unsigned> nodes_to_interleave(const std::vector<hwloc_obj_t> &seats)
{
    std::set<unsigned> nodes;
    for (hwloc_obj_t seat : seats)
        nodes.insert(node_of(seat));
    if (nodes.size() < 2 || has_memory_policy())
        return {};
    return {nodes.begin(), nodes.end()};
}

template <typename List>
void keep_part(List &list, CpuShare share)
{
    const auto size = static_cast<std::ptrdiff_t>(list.size() / share.count);
    const auto first = list.begin() + static_cast<std::ptrdiff_t>(share.index) * size;
    list = List(first, first + size);
}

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

std::size_t Placement::distance(std::size_t from, std::size_t to) const
{
    return static_cast<std::size_t>(homes[from].end() - std::ranges::mismatch(homes[from], homes[to]).in1);
}

Placement place_workers(std::optional<std::size_t> workers, CpuShare share, const char *synthetic)
{
    const Topology topology(synthetic);
    std::size_t usable = topology.cpu_count();
    if (const std::optional<double> quota = synthetic ? std::nullopt : cgroup_limits().cpus)
        usable = std::clamp<std::size_t>(static_cast<std::size_t>(std::ceil(*quota)), 1, usable);

    Placement placement{workers.value_or(std::max<std::size_t>(usable / share.count, 1))};
    const std::size_t of_all = placement.workers * share.count;
    placement.crowded = of_all > usable;
    if (of_all <= topology.cpu_count())
        placement.cpus = topology.share_out(of_all);
    std::vector<hwloc_obj_t> seats = topology.seats_of(placement.cpus);
    placement.caches = caches_of(seats); // The workers of other processes use the caches too.
    if (!placement.cpus.empty()) {
        keep_part(placement.cpus, share);
        keep_part(seats, share);
    }
    placement.nodes = nodes_to_interleave(seats);
    for (std::size_t worker = 0, domain = 0; worker < placement.cpus.size(); ++worker) {
        domain += worker > 0 && !share_a_domain(seats[worker - 1], seats[worker]) ? 1 : 0;
        placement.domains.push_back(domain);
        placement.worker_nodes.push_back(node_of(seats[worker]));
        placement.homes.push_back(parts_around(seats[worker]));
    }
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

void interleave(void *pages, std::size_t bytes, const std::vector<unsigned> &nodes)
{
    if (nodes.empty())
        return;
    constexpr std::size_t bits = sizeof(unsigned long) * CHAR_BIT;
    std::vector<unsigned long> mask(std::ranges::max(nodes) / bits + 1);
    for (const unsigned node : nodes)
        mask[node / bits] |= 1UL << node % bits;
    // Linux reads one bit less than it is told. A refusal is ignored, since it only costs bandwidth.
    syscall(SYS_mbind, pages, bytes, MPOL_INTERLEAVE, mask.data(), mask.size() * bits + 1, 0);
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
