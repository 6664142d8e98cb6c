#include "policies/partition.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace danbi::runtime {

namespace {

bool is_replicated(const GraphView::Node &node)
{
    return node.parallel && !node.dynamic;
}

// A round is long enough to pay for the barrier and to divide evenly, and so short that two fit every queue.
std::uint64_t iterations_of_round(const GraphView &graph, const SteadyState &steady,
                                  std::span<const MeasuredCost> costs, std::uint64_t most)
{
    constexpr double firings_for_each_worker = 4;
    const auto workers = static_cast<double>(graph.workers);
    double iteration = 1, longest_firing = 0;
    for (KernelId kernel = 0; kernel < costs.size(); ++kernel) {
        iteration += static_cast<double>(steady.repeats[kernel]) * costs[kernel].per_firing;
        if (is_replicated(graph.kernels[kernel]))
            longest_firing = std::max(longest_firing, costs[kernel].per_firing);
    }
    const double length = std::max<double>(shortest_round, firings_for_each_worker * longest_firing);
    most = std::min(most, static_cast<std::uint64_t>(std::ceil(length * workers / iteration)));
    for (QueueId queue = 0; queue < graph.queues.size(); ++queue) {
        const GraphView::Edge &edge = graph.queues[queue];
        const std::uint64_t items =
            std::max(steady.repeats[edge.writer] * edge.push, steady.repeats[edge.reader] * edge.pop);
        if (items > 0)
            most = std::min(most, graph.capacity(queue) / 2 / items);
    }
    return most > graph.workers ? most - most % graph.workers : std::max<std::uint64_t>(most, 1);
}

// Returns the shares of `shared` that raise the lowest loads to one level. They add up to 1.
std::vector<double> levelling_shares(const std::vector<double> &loads, double shared)
{
    std::vector<double> sorted = loads;
    std::ranges::sort(sorted);
    double sum = shared, level = 0;
    for (std::size_t count = 1; count <= sorted.size(); ++count) {
        sum += sorted[count - 1];
        level = sum / static_cast<double>(count);
        if (count < sorted.size() && level <= sorted[count])
            break;
    }
    std::vector<double> shares(loads.size());
    std::ranges::transform(loads, shares.begin(),
                           [&](double load) { return std::max(level - load, 0.0) / shared; });
    return shares;
}

} // namespace

Partition partition(const GraphView &graph, const SteadyState &steady, std::span<const MeasuredCost> costs,
                    std::uint64_t most_iterations)
{
    const std::uint64_t iterations = iterations_of_round(graph, steady, costs, most_iterations);
    const auto firings_of = [&](KernelId kernel) {
        return graph.kernels[kernel].dynamic ? UINT64_MAX : iterations * steady.repeats[kernel];
    };
    const auto load_of = [&](KernelId kernel) {
        const MeasuredCost &cost = costs[kernel];
        return 1 + (graph.kernels[kernel].dynamic
                        ? cost.per_round
                        : cost.per_firing * static_cast<double>(firings_of(kernel)));
    };

    std::vector<KernelId> heaviest_first = steady.order;
    std::ranges::stable_sort(heaviest_first, std::greater(), load_of);
    std::vector<double> loads(graph.workers);
    std::vector<WorkerId> owners(costs.size());
    double replicated = 1;
    for (const KernelId kernel : heaviest_first) {
        if (graph.kernels[kernel].blocking)
            continue;
        const auto lightest = std::ranges::min_element(loads);
        owners[kernel] = static_cast<WorkerId>(lightest - loads.begin());
        (is_replicated(graph.kernels[kernel]) ? replicated : *lightest) += load_of(kernel);
    }

    const std::vector<double> shares = levelling_shares(loads, replicated);
    Partition quotas(graph.workers);
    for (const KernelId kernel : steady.order) {
        if (graph.kernels[kernel].blocking)
            continue;
        const std::uint64_t firings = firings_of(kernel);
        if (!is_replicated(graph.kernels[kernel])) {
            quotas[owners[kernel]].push_back({kernel, firings});
            continue;
        }
        double share_so_far = 0;
        std::uint64_t given = 0;
        for (WorkerId worker = 0; worker < graph.workers; ++worker) {
            share_so_far += shares[worker];
            const auto due =
                static_cast<std::uint64_t>(std::llround(share_so_far * static_cast<double>(firings)));
            const std::uint64_t until = worker + 1 == graph.workers ? firings : std::min(due, firings);
            if (until > given)
                quotas[worker].push_back({kernel, until - std::exchange(given, until)});
        }
    }
    return quotas;
}

} // namespace danbi::runtime
