// A rank's load is the work of its kernels and a price for each byte and message that it sends or receives.
// Kernels are first dealt out branch by branch, and then moved while that evens or lowers the loads.
#include "cluster/distribution.h"

#include "base/error.h"
#include "policies/regions.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

namespace danbi::runtime {

namespace {

// Both the sender and the receiver pay these. A queue passes no more than its capacity before the writer has
// to hear from the reader, and that is a round trip.
constexpr double nanos_per_byte_across = 0.25, nanos_per_round_trip = 20e3;

// A group is placed as one: it is a cycle, a region that will be offloaded, or a single kernel.
struct Group {
    double nanos = 0;
    std::size_t kernels = 0;
    std::optional<std::size_t> placed_by; // This kernel names the group's rank.
    bool is_bound = false, is_region = false;
    std::size_t rank = 0;
    std::vector<std::size_t> nets;
    std::vector<std::size_t> readers;
};

// A net is an output, whose items go once to each other rank that reads them.
struct Net {
    double nanos_across() const { return bytes * nanos_per_byte_across + round_trips * nanos_per_round_trip; }

    double bytes = 0;
    double round_trips = 0; // A queue that the runtime sizes is long enough to hide them.
    std::size_t writer = 0;
    std::map<std::size_t, std::size_t> members_on;
};

class Distribution {
public:
    Distribution(const Netlist &netlist, const Workload &workload, const std::vector<std::size_t> &workers,
                 const Settings &settings)
        : netlist_(netlist),
          description_(netlist.description),
          workers_(workers),
          group_of_(netlist.components),
          groups_(group_of_.size()),
          loads_(workers.size())
    {
        group_heavy_regions(workload, settings);
        for (std::size_t kernel = 0; kernel < group_of_.size(); ++kernel)
            add_to_group(kernel);
        find_nets(workload);
        add_kernel_loads(workload, settings.tuning);
    }

    std::vector<Home> decide()
    {
        deal_out();
        constexpr int most_passes = 20;
        for (int pass = 0; pass < most_passes && improve(); ++pass) {
        }
        // Cutting can cost more than it gains, so the result is compared with keeping all on rank 0.
        const std::vector<Home> apart = homes();
        const double slowest_apart = std::max(slowest(), longest_wait());
        for (std::size_t group = 0; group < groups_.size(); ++group)
            if (!groups_[group].is_bound)
                move(group, 0);
        return slowest() <= slowest_apart ? homes() : apart;
    }

private:
    // Offloading a region moves only what passes its border, and evens the loads better than any cut.
    void group_heavy_regions(const Workload &workload, const Settings &settings)
    {
        std::vector<int> teams(group_of_.size());
        for (std::size_t kernel = 0; kernel < teams.size(); ++kernel)
            teams[kernel] = int{can_offload(kernel)};
        for (const RegionShape &region : find_regions(netlist_, teams, settings.tuning)) {
            const double items =
                workload.bytes[region.entry] / static_cast<double>(netlist_.queues[region.entry].item_size);
            double nanos = 0;
            for (const RegionShape::Member &member : region.members)
                nanos += items > 0 ? workload.nanos[member.kernel] / items : 0;
            if (nanos <= 2 * settings.tuning.offload_above * region.border_bytes ||
                (workload.is_measured && region.batch_items(nanos, settings.tuning) == 0))
                continue;
            const std::size_t group = group_of_[region.members[0].kernel];
            groups_[group].is_region = true;
            for (const RegionShape::Member &member : region.members)
                group_of_[member.kernel] = group;
        }
    }

    void add_to_group(std::size_t index)
    {
        const KernelDescription &kernel = description_.kernels[index];
        const danbi_kernel_spec &spec = kernel.spec;
        Group &group = groups_[group_of_[index]];
        ++group.kernels;
        // Sources and sinks stay on their rank, since they do input or output, be it only by printf.
        group.is_bound = group.is_bound || spec.placed || kernel.uses_files ||
                         spec.function->input_count == 0 || spec.function->output_count == 0;
        if (!spec.placed)
            return;
        if (spec.rank >= workers_.size())
            throw Error(exit_invalid, "'", spec.name, "' has rank = ", spec.rank,
                        ", but this run has only ranks 0 to ", workers_.size() - 1);
        if (group.placed_by && group.rank != spec.rank)
            throw Error(exit_invalid, "'", description_.kernels[*group.placed_by].spec.name, "' and '",
                        spec.name, "' are in one cycle, so they need the same rank");
        group.placed_by = index;
        group.rank = spec.rank;
    }

    void find_nets(const Workload &workload)
    {
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> net_of;
        for (std::size_t queue = 0; queue < netlist_.queues.size(); ++queue) {
            const GraphShape::Edge &stream = netlist_.queues[queue];
            const std::size_t writer = group_of_[stream.writer], reader = group_of_[stream.reader];
            if (writer == reader)
                continue;
            const auto [entry, is_new] = net_of.try_emplace({stream.writer, stream.output}, nets_.size());
            if (is_new) {
                nets_.push_back({.bytes = workload.bytes[queue], .writer = writer});
                groups_[writer].nets.push_back(entry->second);
            }
            if (Net &net = nets_[entry->second]; stream.capacity > 0) {
                const std::uint64_t items = std::max({stream.capacity, stream.push, stream.peek});
                net.round_trips = std::max(net.round_trips, net.bytes / static_cast<double>(items) /
                                                                static_cast<double>(stream.item_size));
            }
            groups_[reader].nets.push_back(entry->second);
            groups_[writer].readers.push_back(reader);
        }
        for (Group &group : groups_) {
            std::ranges::sort(group.nets);
            group.nets.erase(std::unique(group.nets.begin(), group.nets.end()), group.nets.end());
            for (const std::size_t net : group.nets)
                ++nets_[net].members_on[group.rank];
        }
        for (const Net &net : nets_)
            charge(net, 1);
    }

    bool can_offload(std::size_t index) const
    {
        const KernelDescription &kernel = description_.kernels[index];
        const danbi_function &function = *kernel.spec.function;
        return function.form == DANBI_BLOCK && kernel.spec.parallel && function.output_count > 0 &&
               !kernel.spec.placed && !kernel.uses_files && !netlist_.kernels[index].in_cycle;
    }

    void add_kernel_loads(const Workload &workload, const Tuning &tuning)
    {
        const auto all_workers = static_cast<double>(std::reduce(workers_.begin(), workers_.end()));
        for (std::size_t kernel = 0; kernel < workload.nanos.size(); ++kernel) {
            Group &group = groups_[group_of_[kernel]];
            const double nanos = workload.nanos[kernel];
            double bytes = 0;
            for (const std::size_t net : can_offload(kernel) ? group.nets : std::vector<std::size_t>())
                bytes += nets_[net].bytes;
            if (group.is_region ||
                (workload.is_measured && can_offload(kernel) && nanos > 2 * tuning.offload_above * bytes)) {
                // Offloaded work goes wherever there is room.
                for (std::size_t rank = 0; rank < loads_.size(); ++rank)
                    loads_[rank] += nanos * static_cast<double>(workers_[rank]) / all_workers;
            } else if (!description_.kernels[kernel].spec.blocking) { // A blocking kernel mostly sleeps.
                group.nanos += nanos;
                loads_[group.rank] += nanos;
            }
        }
    }

    void charge(const Net &net, double sign)
    {
        const std::size_t home = groups_[net.writer].rank;
        for (const auto &[rank, members] : net.members_on) {
            if (rank != home) {
                add_load(rank, sign * net.nanos_across());
                add_load(home, sign * net.nanos_across());
            }
        }
    }

    void add_load(std::size_t rank, double nanos)
    {
        unevenness_ += nanos * (2 * loads_[rank] + nanos) / static_cast<double>(workers_[rank]);
        loads_[rank] += nanos;
    }

    void move(std::size_t index, std::size_t rank)
    {
        Group &group = groups_[index];
        for (const std::size_t net : group.nets)
            charge(nets_[net], -1);
        const std::size_t from = std::exchange(group.rank, rank);
        add_load(from, -group.nanos);
        add_load(rank, group.nanos);
        for (const std::size_t net : group.nets) {
            std::map<std::size_t, std::size_t> &members_on = nets_[net].members_on;
            ++members_on[rank];
            if (--members_on[from] == 0)
                members_on.erase(from);
            charge(nets_[net], 1);
        }
    }

    double time_on(std::size_t rank) const { return loads_[rank] / static_cast<double>(workers_[rank]); }

    double slowest() const
    {
        double time = 0;
        for (std::size_t rank = 0; rank < loads_.size(); ++rank)
            time = std::max(time, time_on(rank));
        return time;
    }

    // The round trips of one queue follow each other, however many workers a rank has.
    double longest_wait() const
    {
        double trips = 0;
        for (const Net &net : nets_)
            if (net.members_on.size() > 1)
                trips = std::max(trips, net.round_trips);
        return trips * nanos_per_round_trip;
    }

    // Orders the groups depth first, each after all that feed it, so that a branch stays together.
    std::vector<std::size_t> branch_order() const
    {
        std::vector<std::size_t> feeders(groups_.size()), order, ready;
        for (const Group &group : groups_)
            for (const std::size_t reader : group.readers)
                ++feeders[reader];
        for (std::size_t group = 0; group < groups_.size(); ++group)
            if (feeders[group] == 0 && groups_[group].kernels > 0)
                ready.push_back(group);
        while (!ready.empty()) {
            order.push_back(ready.back());
            ready.pop_back();
            for (const std::size_t reader : groups_[order.back()].readers)
                if (--feeders[reader] == 0)
                    ready.push_back(reader);
        }
        std::erase_if(order, [this](std::size_t group) { return groups_[group].is_bound; });
        return order;
    }

    // The last kernels go to the last rank, so that each rank has one stretch of that order.
    void deal_out()
    {
        order_ = branch_order();
        const double share = std::reduce(loads_.begin(), loads_.end()) /
                             static_cast<double>(std::reduce(workers_.begin(), workers_.end()));
        std::vector<double> taken = loads_;
        std::size_t rank = workers_.size() - 1;
        for (const std::size_t group : std::vector(order_.rbegin(), order_.rend())) {
            const double nanos = groups_[group].nanos;
            if (rank > 0 && taken[rank] > 0 &&
                taken[rank] + nanos / 2 > share * static_cast<double>(workers_[rank]))
                --rank;
            taken[rank] += nanos;
            move(group, rank);
        }
    }

    // Stretches of groups move together, since a single one would seldom gain: it cuts queues on both its
    // sides.
    bool improve()
    {
        constexpr std::size_t longest_stretch = 12;
        bool improved = false;
        for (std::size_t first = 0; first < order_.size(); ++first)
            for (const std::size_t rank : ranks_to_try(order_[first]))
                improved = move_best_part(std::span(order_).subspan(
                                              first, std::min(longest_stretch, order_.size() - first)),
                                          rank) ||
                           improved;
        return improved;
    }

    // Returns the rank with the least load, and those of a few of the group's neighbours.
    std::vector<std::size_t> ranks_to_try(std::size_t group) const
    {
        constexpr std::size_t most = 4;
        std::vector<std::size_t> ranks{0};
        for (std::size_t rank = 1; rank < loads_.size(); ++rank)
            if (time_on(rank) < time_on(ranks[0]))
                ranks[0] = rank;
        for (const std::size_t net : groups_[group].nets)
            for (const auto &[rank, members] : nets_[net].members_on)
                if (ranks.size() < most && std::ranges::count(ranks, rank) == 0)
                    ranks.push_back(rank);
        std::erase(ranks, groups_[group].rank);
        return ranks;
    }

    bool move_best_part(std::span<const std::size_t> stretch, std::size_t rank)
    {
        // The loads are known no better than this, and less traffic is a sure gain.
        constexpr double tolerance = 1.02;
        const double slowest_before = slowest();
        unevenness_ = 0;
        double best = -1e-6 * slowest_before * slowest_before; // A smaller gain is only rounding.
        std::size_t best_length = 0;
        std::vector<std::size_t> old_ranks;
        for (const std::size_t group : stretch) {
            old_ranks.push_back(groups_[group].rank);
            move(group, rank);
            if (unevenness_ < best && slowest() <= slowest_before * tolerance) {
                best = unevenness_;
                best_length = old_ranks.size();
            }
        }
        for (std::size_t i = best_length; i < stretch.size(); ++i)
            move(stretch[i], old_ranks[i]);
        return best_length > 0;
    }

    std::vector<Home> homes() const
    {
        std::vector<Home> homes;
        homes.reserve(group_of_.size());
        for (std::size_t kernel = 0; kernel < group_of_.size(); ++kernel)
            homes.push_back({groups_[group_of_[kernel]].rank, can_offload(kernel)});
        return homes;
    }

    const Netlist &netlist_;
    const Description &description_;
    const std::vector<std::size_t> &workers_;
    std::vector<std::size_t> group_of_;
    std::vector<Group> groups_;
    std::vector<Net> nets_;
    std::vector<std::size_t> order_; // This lists the groups that may move.
    std::vector<double> loads_;
    double unevenness_ = 0; // The sum of the loads' squares has changed by this much.
};

} // namespace

std::vector<Home> distribute(const Netlist &netlist, const Workload &workload,
                             const std::vector<std::size_t> &workers, const Settings &settings)
{
    return Distribution(netlist, workload, workers, settings).decide();
}

} // namespace danbi::runtime
