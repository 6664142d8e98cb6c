#include "policies/steady_state.h"

#include "base/components.h"
#include "base/error.h"

#include <algorithm>
#include <numeric>

namespace danbi::runtime {

namespace {

constexpr std::uint64_t most_repeats = std::uint64_t{1} << 40;

[[noreturn]] void refuse(const GraphView &graph, KernelId kernel, const std::string &cause)
{
    throw Error(exit_invalid, "the static scheduler finds no steady state at kernel '",
                graph.kernels[kernel].name, "': ", cause, "; choose another --scheduler");
}

bool has_rates(const GraphView &graph, const GraphView::Edge &edge)
{
    return !graph.kernels[edge.writer].dynamic && !graph.kernels[edge.reader].dynamic;
}

// Solves the balance equations for all the block kernels that queues connect to `first`.
void balance_from(const GraphView &graph, KernelId first, std::vector<std::uint64_t> &repeats)
{
    std::vector<KernelId> reached{first};
    repeats[first] = 1;
    const auto times = [&](std::uint64_t count, std::uint64_t factor, KernelId kernel) {
        if (count > most_repeats / factor)
            refuse(graph, kernel, "the rates around it repeat only after more than 2^40 items");
        return count * factor;
    };
    const auto balance = [&](KernelId known, std::uint64_t known_rate, KernelId other, std::uint64_t rate) {
        const std::uint64_t items = times(repeats[known], known_rate, known);
        if (repeats[other] > 0) {
            if (times(repeats[other], rate, other) != items)
                refuse(graph, other, "its queues call for different numbers of firings");
            return;
        }
        const std::uint64_t common = std::gcd(items, rate);
        if (common != rate)
            for (const KernelId kernel : reached)
                repeats[kernel] = times(repeats[kernel], rate / common, other);
        repeats[other] = items / common;
        reached.push_back(other);
    };
    for (std::size_t next = 0; next < reached.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
        const KernelId kernel = reached[next];
        for (const QueueId queue : graph.kernels[kernel].outputs)
            if (const GraphView::Edge &edge = graph.queues[queue]; has_rates(graph, edge))
                balance(kernel, edge.push, edge.reader, edge.pop);
        for (const QueueId queue : graph.kernels[kernel].inputs)
            if (const GraphView::Edge &edge = graph.queues[queue]; has_rates(graph, edge))
                balance(kernel, edge.pop, edge.writer, edge.push);
    }
}

std::vector<KernelId> upstream_first(const GraphView &graph)
{
    Edges edges(graph.kernels.size());
    for (const GraphView::Edge &edge : graph.queues)
        if (edge.initial < edge.peek) // With more initial items, the reader need not wait for the writer.
            edges[edge.writer].push_back(edge.reader);
    const std::vector<std::size_t> components = strong_components(edges);
    std::vector<KernelId> order(edges.size());
    std::iota(order.begin(), order.end(), KernelId{0});
    std::ranges::stable_sort(order, std::greater(), [&](KernelId kernel) { return components[kernel]; });
    return order;
}

} // namespace

SteadyState::SteadyState(const GraphView &graph)
    : order(upstream_first(graph)), repeats(order.size()), priming(order.size())
{
    for (const KernelId kernel : order)
        if (const GraphView::Node &node = graph.kernels[kernel];
            node.dynamic && !node.inputs.empty() && !node.outputs.empty())
            refuse(graph, kernel, "it declares no rates, which only a source or a sink may leave out");
    for (const KernelId kernel : order)
        if (!graph.kernels[kernel].dynamic && repeats[kernel] == 0)
            balance_from(graph, kernel, repeats);

    for (std::size_t left = order.size(); left > 0; --left) {
        const KernelId kernel = order[left - 1];
        for (const QueueId queue : graph.kernels[kernel].outputs) {
            const GraphView::Edge &edge = graph.queues[queue];
            const std::uint64_t wanted = priming[edge.reader] * edge.pop + edge.peek - edge.pop;
            if (has_rates(graph, edge) && wanted > edge.initial)
                priming[kernel] =
                    std::max(priming[kernel], (wanted - edge.initial + edge.push - 1) / edge.push);
        }
    }
}

} // namespace danbi::runtime
