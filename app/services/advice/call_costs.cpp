#include "app/services/advice/call_costs.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace danbi::advice {

CallCosts::CallCosts(const Workload &workload, const VirtualGraph &graph, const Hardware &hardware)
    : workload_(workload),
      graph_(graph),
      line_nanoseconds_(hardware.line_nanoseconds),
      writers_(workload.links.size())
{
    for (std::size_t stage = 0; stage < workload.stages.size(); ++stage) {
        const Group &group = graph.groups[graph.group_of[stage]];
        const double first_draw = std::fmod(static_cast<double>(stage + 1) * std::numbers::sqrt2, 1);
        spreads_.push_back(group.largest_call > 1
                               ? Spread()
                               : spread_of(workload.stages[stage].histogram, first_draw, group.firings));
    }
}

// The histogram gives the shape, and the measured time the mean.
CallCosts::Spread CallCosts::spread_of(const std::vector<std::uint64_t> &histogram, double first_draw,
                                       std::uint64_t draws)
{
    const double count = std::accumulate(histogram.begin(), histogram.end(), 0.0);
    Spread spread{.draw = first_draw};
    double so_far = 0, fullest_pair = 0;
    for (std::size_t bin = 0; bin < std::min<std::size_t>(histogram.size(), 64) && count > 0; ++bin) {
        const double share = static_cast<double>(histogram[bin]) / count, time = std::exp2(bin);
        spread.bins.push_back({so_far += share, time});
        fullest_pair =
            std::max(fullest_pair, share + (bin > 0 ? static_cast<double>(histogram[bin - 1]) / count : 0));
    }
    // Firings that all take the same may still fall on both sides of a power of two.
    if (fullest_pair > 0.99 || spread.bins.empty())
        return {};
    // So that however few the draws, they add up to the measured time.
    double sum = 0;
    for (std::uint64_t i = 0; i < draws; ++i)
        sum += spread.next_factor();
    for (Spread::Bin &bin : spread.bins)
        bin.factor *= static_cast<double>(draws) / sum;
    spread.draw = first_draw;
    return spread;
}

double CallCosts::of_work(std::size_t stage, std::uint64_t firings)
{
    const Group &group = graph_.groups[graph_.group_of[stage]];
    const double mean =
        1e9 * workload_.stages[stage].seconds * graph_.share / static_cast<double>(group.firings);
    Spread &spread = spreads_[stage];
    if (spread.bins.empty())
        return mean * static_cast<double>(firings);
    return mean * spread.next_factor();
}

// Steps of the golden ratio cover the histogram evenly.
double CallCosts::Spread::next_factor()
{
    draw = std::fmod(draw + std::numbers::phi, 1);
    const auto bin = std::ranges::upper_bound(bins, draw, {}, &Bin::share_up_to_here);
    return (bin == bins.end() ? bins.back() : *bin).factor;
}

double CallCosts::of_moving_items(std::size_t index, std::uint64_t firings, std::size_t thread)
{
    constexpr double line_bytes = 64, lines_in_flight = 16; // a stream is fetched ahead
    const Group &group = graph_.groups[index];
    const auto first = static_cast<double>(group.claimed), end = first + static_cast<double>(firings);
    double foreign_bytes = 0;
    for (const std::size_t link : group.inputs) {
        std::deque<Stretch> &stretches = writers_[link];
        const double last_item = end * graph_.pipes[link].pop;
        for (double item = first * graph_.pipes[link].pop; item < last_item && !stretches.empty();) {
            const Stretch stretch = stretches.front();
            const double until = std::clamp(stretch.end, item, last_item);
            // All inputs of a region hold the same items, which come over only once.
            if (stretch.thread != thread && (!group.is_region || link == group.inputs.front()))
                foreign_bytes += (until - item) * static_cast<double>(workload_.links[link].item_size);
            item = until;
            if (stretch.end <= last_item)
                stretches.pop_front();
        }
    }
    for (const std::size_t link : group.outputs)
        writers_[link].push_back({graph_.pipes[link].initial + end * graph_.pipes[link].push, thread});
    return line_nanoseconds_ * std::ceil(foreign_bytes / line_bytes / lines_in_flight);
}

} // namespace danbi::advice
