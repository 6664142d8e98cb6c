// One depth-first search gives the order and the cycles.
#include "graphs/analysis/digraph.h"
#include "runtime/src/base/components.h"

#include <algorithm>
#include <numeric>

namespace danbi::graphs {

Digraph::Digraph(std::size_t node_count, std::vector<Arc> arcs)
    : arcs_(std::move(arcs)), first_(node_count + 1), by_node_(arcs_.size())
{
    for (const Arc &arc : arcs_)
        ++first_[arc.from];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (std::size_t arc = arcs_.size(); arc-- > 0;)
        by_node_[--first_[arcs_[arc].from]] = arc;
}

std::span<const std::size_t> Digraph::arcs_from(std::size_t node) const
{
    return std::span(by_node_).subspan(first_[node], first_[node + 1] - first_[node]);
}

Digraph Digraph::reversed() const
{
    std::vector<Arc> turned = arcs_;
    for (Arc &arc : turned)
        std::swap(arc.from, arc.to);
    return {node_count(), std::move(turned)};
}

std::vector<std::size_t> Digraph::forward_order(const OnCycle &on_cycle) const
{
    std::vector<bool> is_fed(node_count());
    for (const Arc &arc : arcs_)
        is_fed[arc.to] = true;
    std::vector<std::size_t> roots(node_count());
    std::iota(roots.begin(), roots.end(), 0);
    std::ranges::stable_partition(roots, [&](std::size_t node) { return !is_fed[node]; });

    constexpr std::size_t unseen = -1, finished = -2;
    std::vector<std::size_t> depth(node_count(), unseen), arcs_taken(node_count()), order, path;
    for (const std::size_t root : roots) {
        if (depth[root] == unseen)
            depth[root] = 0;
        while (depth[root] != finished) {
            const std::size_t node = path.empty() ? root : arcs_[path.back()].to;
            if (arcs_taken[node] == arcs_from(node).size()) {
                depth[node] = finished;
                order.push_back(node);
                if (!path.empty())
                    path.pop_back();
                continue;
            }
            path.push_back(arcs_from(node)[arcs_taken[node]++]);
            std::size_t &reached = depth[arcs_[path.back()].to];
            if (reached == unseen) {
                reached = path.size();
                continue;
            }
            if (reached != finished && on_cycle)
                on_cycle(std::span(path).subspan(reached));
            path.pop_back();
        }
    }
    std::ranges::reverse(order);
    return order;
}

std::vector<std::size_t> Digraph::components() const
{
    runtime::Edges edges(node_count());
    for (const Arc &arc : arcs_)
        edges[arc.from].push_back(arc.to);
    return runtime::strong_components(edges);
}

} // namespace danbi::graphs
