// The difference between two graphs. An undo step holds one of these rather than a copy of the graph.
#pragma once

#include "app/studio/document/change.h"

namespace danbi::studio {

class GraphDelta {
public:
    // Equality is blind to comments, so a graph that was read anew must be taken whole.
    enum class Extent { unequal_elements, whole };

    GraphDelta(const graphs::Graph &before, graphs::Graph after, Extent extent = Extent::unequal_elements);

    // Turns the graph before into the graph after, and itself into the delta that leads back.
    Change toggle(graphs::Graph &graph);

    // Both deltas lead back from `graph`, `next` first. True if this one alone does that too, and is not
    // empty.
    bool covers(const GraphDelta &next, const graphs::Graph &graph) const;

private:
    // For each top-level list, in the order of graphs::for_each_list.
    struct Places {
        std::vector<std::size_t> leaving, coming;

        bool operator==(const Places &) const = default;
    };

    graphs::Graph coming_; // the other side's own keys, and those of its elements that this side lacks
    std::vector<Places> places_;
};

} // namespace danbi::studio
