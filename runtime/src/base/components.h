// Strongly connected components, for the graph's cycles and for cycles of waiting kernels.
#pragma once

#include <cstddef>
#include <vector>

namespace danbi::runtime {

using Edges = std::vector<std::vector<std::size_t>>; // Each node lists the nodes that it points at.

// Returns each node's component, numbered so that no edge leads to a higher number.
std::vector<std::size_t> strong_components(const Edges &edges);

// Orders the nodes so that each comes after those that point at it from another component.
std::vector<std::size_t> upstream_first(const std::vector<std::size_t> &components);

} // namespace danbi::runtime
