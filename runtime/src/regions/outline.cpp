#include "regions/outline.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace danbi::runtime {

namespace {

class RegionFinder {
public:
    RegionFinder(const Netlist &netlist, const std::vector<int> &teams, const Settings &settings)
        : netlist_(netlist), teams_(teams), settings_(settings), places_(teams.size()), fed_(teams.size())
    {}

    std::vector<RegionOutline> find()
    {
        std::vector<RegionOutline> found;
        for (const std::size_t writer : upstream_first(netlist_.components)) {
            for (std::size_t output = 0; output < kernel(writer).spec.function->output_count; ++output) {
                ++attempt_;
                outline_ = {.most_items = 1e15};
                grow_from(writer, output);
                if (saves_queues())
                    found.push_back(std::move(outline_));
            }
        }
        return found;
    }

private:
    static constexpr std::size_t most_members = 512;

    struct Place {
        std::size_t attempt = 0; // in which it became a member
        double firings = 0, reach = 0;
    };

    struct Fed {
        std::size_t attempt = 0, inputs = 0;
    };

    const KernelDescription &kernel(std::size_t index) const { return netlist_.description.kernels[index]; }
    bool is_member(std::size_t index) const { return places_[index].attempt == attempt_; }

    bool may_join(std::size_t index) const
    {
        const danbi_kernel_spec &spec = kernel(index).spec;
        const auto is_plain = [this](std::size_t queue) {
            return netlist_.description.queues[queue].initial.empty() &&
                   !netlist_.description.queues[queue].feedback;
        };
        const int team = teams_[outline_.members.empty() ? index : outline_.members[0].kernel];
        return places_[index].attempt == 0 && team != 0 && teams_[index] == team && !kernel(index).is_edge &&
               spec.function->form == DANBI_BLOCK && spec.parallel && !spec.blocking &&
               spec.function->output_count > 0 && !netlist_.in_cycle[index] &&
               std::ranges::all_of(netlist_.entering[index], is_plain);
    }

    void grow_from(std::size_t writer, std::size_t output)
    {
        std::vector<std::size_t> ready;
        const auto feed = [&](std::size_t queue) {
            const std::size_t reader = netlist_.links[queue].reader;
            Fed &fed = fed_[reader];
            fed = {attempt_, fed.attempt == attempt_ ? fed.inputs + 1 : 1};
            if (fed.inputs == netlist_.entering[reader].size())
                ready.push_back(reader);
        };
        std::for_each(netlist_.leaving[writer].rbegin(), netlist_.leaving[writer].rend(),
                      [&](std::size_t queue) {
                          if (netlist_.links[queue].output == output) {
                              outline_.entry = queue;
                              feed(queue);
                          }
                      });
        while (!ready.empty() && outline_.members.size() < most_members) {
            const std::size_t next = ready.back();
            ready.pop_back();
            if (may_join(next) && join(next))
                std::for_each(netlist_.leaving[next].rbegin(), netlist_.leaving[next].rend(), feed);
        }
    }

    // The longest slab that the cache, and the queue's capacity if it has one, allow.
    double most_items_through(std::size_t queue, double items) const
    {
        const std::uint64_t cached = settings_.tuning.batch_bytes / 2 / netlist_.item_size(queue);
        const std::uint64_t capacity = netlist_.description.queues[queue].capacity;
        const std::uint64_t share = capacity == 0 ? cached : capacity / (2 * settings_.placement.workers);
        return static_cast<double>(std::max<std::uint64_t>(std::min(cached, share), 1)) / items;
    }

    bool join(std::size_t index)
    {
        Place place{attempt_};
        double most_items = outline_.most_items, widest = 0;
        const auto pass = [&](std::size_t queue, double items) {
            most_items = std::min(most_items, most_items_through(queue, items));
            widest = std::max(widest, items * static_cast<double>(netlist_.item_size(queue)));
        };
        for (const std::size_t queue : netlist_.entering[index]) {
            const Netlist::Link &link = netlist_.links[queue];
            const bool is_inner = is_member(link.writer);
            const Place writer = is_inner ? places_[link.writer] : Place{.firings = 1, .reach = 1};
            const std::size_t push = is_inner ? output_rate(kernel(link.writer), link.output) : 1;
            const auto [pop, peek] = input_rate(kernel(index), link.input);
            const double items = writer.firings * static_cast<double>(push);
            const double firings = items / static_cast<double>(pop);
            if (!std::isnormal(firings) ||
                (place.firings != 0 && std::abs(firings / place.firings - 1) > 1e-9))
                return false;
            place.firings = firings;
            place.reach =
                std::max(place.reach, writer.reach + static_cast<double>(peek - std::gcd(push, pop)) / items);
            pass(queue, items);
        }
        for (const std::size_t queue : netlist_.leaving[index])
            pass(queue, items_on(queue, place));

        const double reach = std::max(outline_.reach, place.reach);
        if (most_items < 1 || most_items * settings_.tuning.seam_share < reach)
            return false;
        places_[index] = place;
        outline_.members.push_back({index, place.firings});
        outline_.reach = reach;
        outline_.most_items = most_items;
        outline_.moved_bytes += widest;
        return true;
    }

    double items_on(std::size_t queue, const Place &writer) const
    {
        const Netlist::Link &link = netlist_.links[queue];
        return writer.firings * static_cast<double>(output_rate(kernel(link.writer), link.output));
    }

    // A region takes its members out of the chains that cross its border, so it must spare more rings than
    // those did. Also sums the bytes at the border.
    bool saves_queues()
    {
        if (outline_.members.empty())
            return false;
        int saved = netlist_.can_be_bypassed(outline_.entry) ? -1 : 0;
        outline_.border_bytes = static_cast<double>(netlist_.item_size(outline_.entry));
        for (const RegionOutline::Member &member : outline_.members) {
            std::vector<std::optional<std::size_t>> shown(kernel(member.kernel).spec.function->output_count);
            for (const std::size_t queue : netlist_.leaving[member.kernel]) // by one that leaves, if any does
                if (const Netlist::Link &link = netlist_.links[queue];
                    !shown[link.output] || !is_member(link.reader))
                    shown[link.output] = queue;
            for (const std::optional<std::size_t> &queue : shown) {
                if (!queue)
                    continue;
                const bool leaves = !is_member(netlist_.links[*queue].reader);
                saved += int{!leaves} - int{netlist_.can_be_bypassed(*queue)};
                if (leaves)
                    outline_.border_bytes += items_on(*queue, places_[member.kernel]) *
                                             static_cast<double>(netlist_.item_size(*queue));
            }
        }
        return saved > 0;
    }

    const Netlist &netlist_;
    const std::vector<int> &teams_;
    const Settings &settings_;
    std::vector<Place> places_; // by kernel. One whose region came to nothing is not tried again
    std::vector<Fed> fed_;      // by kernel
    std::size_t attempt_ = 0;
    RegionOutline outline_;
};

} // namespace

std::uint64_t RegionOutline::slab_items(double nanos, const Tuning &tuning) const
{
    // A slab is longer than usual if it must be for its seam to be a small part of it.
    constexpr double usual_slices = 6, most_slices = 50;
    const double in_slice = static_cast<double>(tuning.slice) / nanos;
    const double least = std::max(reach / tuning.seam_share, 1.0);
    if (nanos >= tuning.fuse_below * moved_bytes || least > most_slices * in_slice)
        return 0;
    return static_cast<std::uint64_t>(std::min(std::max(usual_slices * in_slice, least), most_items));
}

std::vector<RegionOutline> find_regions(const Netlist &netlist, const std::vector<int> &teams,
                                        const Settings &settings)
{
    return RegionFinder(netlist, teams, settings).find();
}

} // namespace danbi::runtime
