// Which pins a line may join, and what joining them writes into the graph.
#pragma once

#include "app/studio/document/diagram.h"

namespace danbi::studio {

class Document;

// Like a Socket, but its card need not be in the document yet.
struct WireEnd {
    const Card *card = nullptr;
    Side side = Side::input;
    int row = 0;

    const Pin *pin() const { return row < std::ssize(card->pins(side)) ? &card->pins(side)[row] : nullptr; }
};

WireEnd end_at(const Document &document, const Socket &socket);

// Why `a` and `b`, in either order, cannot be joined. Empty if they can. `moved` is a line that will make
// way.
std::string wire_fault(const Document &document, WireEnd a, WireEnd b, const Edge *moved = nullptr);

// The pin of `card` that suits a line from `other` best: a free one, or else one to be added.
std::optional<WireEnd> best_end(const Document &document, const Card &card, const WireEnd &other,
                                const Edge *moved = nullptr);

// Joins two ends that have no fault, in a copy of the document's graph. A moved queue keeps its settings.
void lay_wire(graphs::Graph &graph, const Document &document, WireEnd a, WireEnd b,
              const Edge *moved = nullptr);

void cut_wire(graphs::Graph &graph, const Edge &edge);

} // namespace danbi::studio
