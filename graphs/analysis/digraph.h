// The few graph algorithms that the checker and the layout need. None of them recurses.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace danbi::graphs {

class Digraph {
public:
    struct Arc {
        std::size_t from = 0, to = 0;
    };

    Digraph(std::size_t node_count, std::vector<Arc> arcs);

    std::size_t node_count() const { return first_.size() - 1; }
    const std::vector<Arc> &arcs() const { return arcs_; }
    std::span<const std::size_t> arcs_from(std::size_t node) const;
    Digraph reversed() const;

    // The arcs of a cycle in order. The last is the one that leads back, as seen from the sources.
    using OnCycle = std::function<void(std::span<const std::size_t>)>;

    // Every node, each before those that it leads to, leaving aside the arcs that close cycles.
    std::vector<std::size_t> forward_order(const OnCycle &on_cycle = {}) const;

    // For each node, a number that it shares with those of its strongly connected component alone.
    std::vector<std::size_t> components() const;

private:
    std::vector<Arc> arcs_;
    std::vector<std::size_t> first_;   // for each node, where its arcs start in by_node_
    std::vector<std::size_t> by_node_; // indices into arcs_
};

} // namespace danbi::graphs
