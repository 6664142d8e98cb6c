// Places a graph's nodes from left to right, in as many rows as suit a screen.
#pragma once

#include "graphs/model/graph.h"

#include <chrono>
#include <functional>

namespace danbi::graphs {

struct Size {
    double width = 0;
    double height = 0;
};

// The size of the box of a kernel, a buffer, a sticky, or one of the graph's own ports.
using SizeOf = std::function<Size(const Node &)>;

struct LayoutOptions {
    std::string dot = "dot";                   // Graphviz; if it is absent, fails or is late, plain layers do
    std::chrono::milliseconds time_limit{500}; // how long the call may wait for it
    double column_gap = 110;
    double row_gap = 50;
};

// Gives a position to each node that has none, clear of the others. Returns whether there was any.
bool place_missing(Graph &graph, const SizeOf &size_of, const LayoutOptions &options = {});

// Places every node anew. Stickies go above the rest.
void tidy(Graph &graph, const SizeOf &size_of, const LayoutOptions &options = {});

} // namespace danbi::graphs
