#include "policies/regions.h"

#include "base/components.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace danbi::runtime {

namespace {

// Grows a region from each output in turn, and keeps those that save queues.
class RegionFinder {
public:
    RegionFinder(const GraphShape &graph, const std::vector<int> &teams, const Tuning &tuning)
        : graph_(graph), teams_(teams), tuning_(tuning), places_(teams.size()), fed_(teams.size())
    {}

    std::vector<RegionShape> find()
    {
        std::vector<RegionShape> found;
        for (const KernelId writer : upstream_first(graph_.components)) {
            for (const auto &[output, queues] : queues_by_output(writer)) {
                ++attempt_;
                region_ = {.entry = queues.front(), .most_items = 1e15};
                grow_from(queues);
                if (saves_queues())
                    found.push_back(std::move(region_));
            }
        }
        return found;
    }

private:
    static constexpr std::size_t most_members = 512;

    struct Place {
        std::size_t attempt = 0; // The kernel became a member in this attempt.
        double firings = 0, reach = 0;
    };

    struct Fed {
        std::size_t attempt = 0, inputs = 0;
    };

    bool is_member(KernelId kernel) const { return places_[kernel].attempt == attempt_; }

    std::map<std::size_t, std::vector<QueueId>> queues_by_output(KernelId writer) const
    {
        std::map<std::size_t, std::vector<QueueId>> queues;
        for (const QueueId queue : graph_.kernels[writer].outputs)
            queues[graph_.queues[queue].output].push_back(queue);
        return queues;
    }

    bool may_join(KernelId kernel) const
    {
        const GraphShape::Node &node = graph_.kernels[kernel];
        const auto is_plain = [this](QueueId queue) {
            return graph_.queues[queue].initial == 0 && !graph_.queues[queue].feedback;
        };
        const int team = teams_[region_.members.empty() ? kernel : region_.members[0].kernel];
        return places_[kernel].attempt == 0 && team != 0 && teams_[kernel] == team && !node.dynamic &&
               node.parallel && !node.blocking && !node.outputs.empty() && !node.in_cycle &&
               std::ranges::all_of(node.inputs, is_plain);
    }

    void grow_from(const std::vector<QueueId> &entry)
    {
        std::vector<KernelId> ready;
        const auto feed = [&](QueueId queue) {
            const KernelId reader = graph_.queues[queue].reader;
            Fed &fed = fed_[reader];
            fed = {attempt_, fed.attempt == attempt_ ? fed.inputs + 1 : 1};
            if (fed.inputs == graph_.kernels[reader].inputs.size())
                ready.push_back(reader);
        };
        std::for_each(entry.rbegin(), entry.rend(), feed);
        while (!ready.empty() && region_.members.size() < most_members) {
            const KernelId next = ready.back();
            ready.pop_back();
            if (const std::vector<QueueId> &outputs = graph_.kernels[next].outputs;
                may_join(next) && join(next))
                std::for_each(outputs.rbegin(), outputs.rend(), feed);
        }
    }

    // Returns the longest batch that the cache, and the queue's capacity if it has one, allow.
    double most_items_through(const GraphShape::Edge &queue, double items) const
    {
        const std::uint64_t cached = tuning_.batch_bytes / 2 / queue.item_size;
        const std::uint64_t share = queue.capacity == 0 ? cached : queue.capacity / (2 * graph_.workers);
        return static_cast<double>(std::max<std::uint64_t>(std::min(cached, share), 1)) / items;
    }

    bool join(KernelId kernel)
    {
        Place place{attempt_};
        double most_items = region_.most_items, widest = 0;
        const auto pass = [&](const GraphShape::Edge &queue, double items) {
            most_items = std::min(most_items, most_items_through(queue, items));
            widest = std::max(widest, items * static_cast<double>(queue.item_size));
        };
        for (const QueueId input : graph_.kernels[kernel].inputs) {
            const GraphShape::Edge &queue = graph_.queues[input];
            const bool is_inner = is_member(queue.writer);
            const Place writer = is_inner ? places_[queue.writer] : Place{.firings = 1, .reach = 1};
            const std::uint64_t push = is_inner ? queue.push : 1;
            const double items = writer.firings * static_cast<double>(push);
            const double firings = items / static_cast<double>(queue.pop);
            if (!std::isnormal(firings) ||
                (place.firings != 0 && std::abs(firings / place.firings - 1) > 1e-9))
                return false;
            place.firings = firings;
            const auto overlap =
                static_cast<double>(std::max(queue.peek - std::gcd(push, queue.pop), queue.pad_before));
            place.reach = std::max(place.reach, writer.reach + overlap / items);
            pass(queue, items);
        }
        for (const QueueId output : graph_.kernels[kernel].outputs)
            pass(graph_.queues[output], place.firings * static_cast<double>(graph_.queues[output].push));

        const double reach = std::max(region_.reach, place.reach);
        if (most_items < 1 || most_items * tuning_.boundary_share < reach)
            return false;
        places_[kernel] = place;
        region_.members.push_back({kernel, place.firings});
        region_.reach = reach;
        region_.most_items = most_items;
        region_.moved_bytes += widest;
        return true;
    }

    // A region takes its members out of the chains that cross its border, so it must spare more rings than
    // those chains did. This also sums the bytes at the border.
    bool saves_queues()
    {
        if (region_.members.empty())
            return false;
        int saved = graph_.can_be_bypassed(region_.entry) ? -1 : 0;
        region_.border_bytes = static_cast<double>(graph_.queues[region_.entry].item_size);
        for (const RegionShape::Member &member : region_.members) {
            for (const auto &[output, queues] : queues_by_output(member.kernel)) {
                const bool stays = std::ranges::all_of(
                    queues, [this](QueueId queue) { return is_member(graph_.queues[queue].reader); });
                const GraphShape::Edge &queue = graph_.queues[queues.front()];
                saved += int{stays} - int{graph_.can_be_bypassed(queues.front())};
                if (!stays)
                    region_.border_bytes +=
                        member.firings * static_cast<double>(queue.push * queue.item_size);
            }
        }
        return saved > 0;
    }

    const GraphShape &graph_;
    const std::vector<int> &teams_;
    const Tuning &tuning_;
    // A kernel whose region came to nothing keeps its place, and is not tried again.
    std::vector<Place> places_;
    std::vector<Fed> fed_; // This counts the inputs of each kernel that the region feeds.
    std::size_t attempt_ = 0;
    RegionShape region_;
};

} // namespace

std::uint64_t RegionShape::batch_items(double nanos, const Tuning &tuning) const
{
    // A batch is longer than usual where that is needed to keep its boundary a small part of it.
    constexpr double usual_slices = 6, most_slices = 50;
    const double in_slice = static_cast<double>(tuning.slice) / nanos;
    const double least = std::max(reach / tuning.boundary_share, 1.0);
    if (nanos >= tuning.fuse_below * moved_bytes || least > most_slices * in_slice)
        return 0;
    return static_cast<std::uint64_t>(std::min(std::max(usual_slices * in_slice, least), most_items));
}

std::vector<RegionShape> find_regions(const GraphShape &graph, const std::vector<int> &teams,
                                      const Tuning &tuning)
{
    return RegionFinder(graph, teams, tuning).find();
}

} // namespace danbi::runtime
