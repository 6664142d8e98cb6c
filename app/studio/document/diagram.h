// A graph as it is drawn: cards and lines, as plain values that a view can compare with what it shows.
#pragma once

#include "app/studio/document/card.h"
#include "graphs/layout/layout.h"
#include "runtime/src/base/stream_facts.h"

#include <unordered_map>

namespace danbi::graphs {
struct CheckResult;
}

namespace danbi::studio {

// One pin of one card. The row after the last stands for a pin that is yet to be added.
struct Socket {
    ElementId node = 0; // 0 where a line names a card that does not exist
    Side side = Side::input;
    int row = 0;

    auto operator<=>(const Socket &) const = default;
};

std::vector<Socket> sockets_of(const Card &card); // inputs first

struct Edge {
    enum class Kind { queue, feedback, buffer_tie, port_tie };

    Kind kind = Kind::queue;
    ElementId id = 0; // the Queue, the BufferUse, or the graph's own port, which may have several ties
    Socket from, to;
    graphs::PortRef input; // where it leads, as a QueueLeg has it
    std::string caption;   // capacity and initial items
    int initial_items = 0;
    Badge badge;
    streams::Stream stream;
    bool is_left_out = false; // A kernel at one of its ends is disabled.
    // From afar, a line leaves out what another one has said already.
    bool repeats_output = false; // An earlier line leaves the same output.
    bool repeats_stream = false; // Its writer reads a stream of the same description.
    bool has_line_below =
        false; // The next line down joins the same two cards, and needs the room between them.

    bool is_queue() const { return kind == Kind::queue || kind == Kind::feedback; }
    bool operator==(const Edge &) const = default;
};

struct Diagram {
    std::vector<Card> cards;
    std::vector<Edge> edges;
    std::unordered_map<ElementId, std::size_t> card_index;

    const Card *card(ElementId id) const;
    const Edge *edge(ElementId id) const;
    const Pin *pin(const Socket &socket) const;
    std::string text(const Socket &socket) const; // "KERNEL.PORT", or the name of any other node
    QRectF bounds() const;                        // of the cards
    QRectF clear_place(QRectF wanted) const;      // moved down until it is clear of the cards
    graphs::SizeOf size_of() const;               // valid for as long as the diagram
};

// Shows whatever the graph says, right or wrong. Only a queue that names no kernel at either end is left out.
Diagram make_diagram(const graphs::Graph &graph, const graphs::CheckResult &checked);

} // namespace danbi::studio
