// A graph as the layout sees it: boxes, and arrows that should point to the right.
#pragma once

#include "graphs/analysis/digraph.h"
#include "graphs/layout/layout.h"

namespace danbi::graphs {

struct Boxes {
    std::vector<Size> sizes;
    std::vector<Digraph::Arc> arrows; // in the order in which they should lie, from top to bottom
    std::vector<Digraph::Arc> feedback;
};

// Each gives the top left corners. The first gives nothing if Graphviz is absent, fails or is late.
std::optional<std::vector<Point>> place_with_graphviz(const Boxes &boxes, const LayoutOptions &options);
std::vector<Point> place_in_layers(const Boxes &boxes, const LayoutOptions &options);

// Rearranges corners that run from left to right, if a screen can then show them clearly larger.
std::vector<Point> shape_for_screen(const Boxes &boxes, const std::vector<Point> &corners,
                                    const LayoutOptions &options);

} // namespace danbi::graphs
