#include "app/services/advice/capacities.h"

#include "app/services/advice/queueing.h"
#include "app/services/advice/virtual_graph.h"
#include "policies/tuning.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace danbi::advice {
namespace {

constexpr double kept_share = 0.99; // of the throughput, in the model
constexpr double tolerance = 1.02;  // of the simulated time
constexpr int most_doublings = 6;

using Sizes = std::map<std::size_t, double>; // for some of the links

// Of a kernel whose firings differ, the statistics do not tell the largest reserve.
bool is_steady(const Stage &stage, std::uint64_t items)
{
    // The last firing may only have found the end.
    return !stage.dynamic ||
           (stage.firings > 1 && (items % stage.firings == 0 || items % (stage.firings - 1) == 0));
}

bool is_plain(const Workload &workload, const Link &link)
{
    return !link.feedback && link.popped > 0 && is_steady(workload.stages[link.writer], link.pushed) &&
           is_steady(workload.stages[link.reader], link.popped) &&
           std::ranges::all_of(workload.links, [&](const Link &other) {
               return (other.writer == link.writer) == (other.reader == link.reader);
           });
}

// The model's item is a call. That of a light kernel need carry no more than one of the busiest does.
Sizes modelled_sizes(const Workload &workload, const VirtualGraph &graph)
{
    std::vector<double> seconds(graph.groups.size());
    for (std::size_t stage = 0; stage < workload.stages.size(); ++stage)
        seconds[graph.group_of[stage]] += workload.stages[stage].seconds;
    const double calls = std::ranges::max(seconds) / runtime::to_seconds(runtime::Tuning().slice);
    const double throughput =
        stealing_throughput(stations_of(workload), static_cast<int>(graph.workers), tokens_of_a_worker);
    const auto firings_for = [&](std::size_t index) {
        const Group &group = graph.groups[index];
        const double servers =
            std::clamp(std::ceil(seconds[index] * throughput), 1.0, static_cast<double>(group.most_calls));
        return smallest_population(1, 1, servers, kept_share) *
               std::clamp(static_cast<double>(group.firings) / calls, 1.0,
                          static_cast<double>(group.largest_call));
    };

    Sizes sizes;
    for (std::size_t i = 0; i < workload.links.size(); ++i) {
        const Link &link = workload.links[i];
        const Pipe &pipe = graph.pipes[i];
        const std::uint64_t overlap = std::min(link.pushed + link.initial - link.popped, link.capacity);
        if (is_plain(workload, link))
            sizes[i] = std::max(firings_for(pipe.writer) * pipe.push, firings_for(pipe.reader) * pipe.pop) +
                       static_cast<double>(std::max(overlap, link.initial));
    }
    return sizes;
}

double seconds_with(const Sizes &sizes, Workload workload, const Trial &trial)
{
    for (const auto &[index, size] : sizes) {
        Link &link = workload.links[index];
        link.capacity = static_cast<std::uint64_t>(std::ceil(size));
        link.sized_by_runtime = false;
    }
    return simulate(workload, trial).seconds;
}

} // namespace

std::vector<Capacity> smallest_capacities(const Workload &workload, const Trial &trial)
{
    const double present_seconds = simulate(workload, trial).seconds;
    const VirtualGraph graph(workload, static_cast<std::size_t>(trial.workers),
                             runtime::scheduler_named(trial.scheduler), HUGE_VAL);
    Sizes sizes = modelled_sizes(workload, graph);
    double seconds = seconds_with(sizes, workload, trial);
    for (int i = 0; i < most_doublings && seconds > tolerance * present_seconds; ++i) {
        for (auto &[index, size] : sizes)
            size *= 2;
        seconds = seconds_with(sizes, workload, trial);
    }
    // The model allows for times that vary far more than most do.
    Sizes none_raised = sizes;
    for (auto &[index, size] : none_raised)
        size = std::min(size, graph.pipes[index].capacity);
    if (none_raised != sizes && seconds_with(none_raised, workload, trial) <= tolerance * seconds)
        sizes = std::move(none_raised);

    std::vector<Capacity> capacities;
    for (const auto &[index, size] : sizes) {
        const Link &link = workload.links[index];
        if (size < static_cast<double>(link.pushed)) // else the run was too short to tell
            capacities.push_back(
                {link.from, link.to, graph.capacity(index), static_cast<std::uint64_t>(std::ceil(size))});
    }
    return capacities;
}

} // namespace danbi::advice
