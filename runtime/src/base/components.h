// Strongly connected components, for the graph's cycles and for cycles of waiting kernels. The graph library
// uses them too, so they are all in this header.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace danbi::runtime {

using Edges = std::vector<std::vector<std::size_t>>; // Each node lists the nodes that it points at.

// Returns each node's component, numbered so that no edge leads to a higher number.
// This is Tarjan's algorithm, with an explicit stack because a pipeline may be thousands of kernels deep.
inline std::vector<std::size_t> strong_components(const Edges &edges)
{
    constexpr std::size_t none = SIZE_MAX;
    struct Visit {
        std::size_t node, number, next_edge;
    };
    std::vector<std::size_t> component(edges.size(), none), lowest(edges.size(), none), unassigned;
    std::vector<Visit> path;
    std::size_t visited = 0, components = 0;

    const auto enter = [&](std::size_t node) {
        lowest[node] = visited;
        path.push_back({node, visited++, 0});
        unassigned.push_back(node);
    };
    for (std::size_t root = 0; root < edges.size(); ++root) {
        if (lowest[root] == none)
            enter(root);
        while (!path.empty()) {
            Visit &visit = path.back();
            if (visit.next_edge < edges[visit.node].size()) {
                const std::size_t target = edges[visit.node][visit.next_edge];
                if (lowest[target] == none) {
                    enter(target);
                    continue;
                }
                if (component[target] == none)
                    lowest[visit.node] = std::min(lowest[visit.node], lowest[target]);
                ++visit.next_edge;
                continue;
            }
            if (lowest[visit.node] == visit.number) {
                for (; component[visit.node] == none; unassigned.pop_back())
                    component[unassigned.back()] = components;
                ++components;
            }
            path.pop_back();
        }
    }
    return component;
}

// Orders the nodes so that each comes after those that point at it from another component.
inline std::vector<std::size_t> upstream_first(const std::vector<std::size_t> &components)
{
    std::vector<std::size_t> order(components.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t node) { return components[node]; });
    return order;
}

} // namespace danbi::runtime
