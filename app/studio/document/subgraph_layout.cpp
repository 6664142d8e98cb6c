// The card's ports take the order of the pins at the far ends of their lines.
#include "app/studio/document/subgraph_layout.h"

#include "app/studio/document/card_contents.h"
#include "graphs/model/lookup.h"

#include <limits>

namespace danbi::studio {
namespace {

QPointF place_of(const Diagram &diagram, const Socket &socket)
{
    const Card *card = diagram.card(socket.node);
    return card ? card->rect.topLeft() + card->pin_offset(socket.side, socket.row) : QPointF();
}

// One port of the subgraph, by the heights of the pins that it joins.
struct PortHeights {
    bool is_feedback = false; // Such a line comes round below the cards, so its port is last.
    double outside = 0, inside = 0;

    auto operator<=>(const PortHeights &) const = default;
};

PortHeights heights_of(const Diagram &before, const graphs::Graph &inner, const graphs::PortRef &port,
                       Side side)
{
    PortHeights heights;
    int lines = 0;
    for (const Edge &edge : before.edges) {
        const Socket &near = side == Side::input ? edge.to : edge.from;
        const Socket &far = side == Side::input ? edge.from : edge.to;
        if (before.text(near) != port.text() || graphs::find_id(inner.kernels, far.node))
            continue;
        heights.is_feedback |= edge.kind == Edge::Kind::feedback;
        heights.outside += place_of(before, far).y();
        heights.inside = place_of(before, near).y();
        ++lines;
    }
    heights.outside /= std::max(lines, 1);
    return heights;
}

// Inside, the ports stand in a column beside the kernels, each as level with its pin as the others allow.
template <class Port, class End>
void arrange_ports(const Diagram &before, const graphs::Graph &inner, std::vector<Port> &ports, Side side,
                   const QRectF &kernels, End end_of)
{
    const double gap = graphs::LayoutOptions().column_gap;
    std::unordered_map<ElementId, PortHeights> heights;
    for (const Port &port : ports)
        heights[port.id] = heights_of(before, inner, end_of(port), side);

    std::ranges::stable_sort(ports, {}, [&](const Port &port) { return heights[port.id].inside; });
    double free_from = std::numeric_limits<double>::lowest();
    for (Port &port : ports) {
        Card card = make_card(port);
        fit_to_contents(card);
        const double top = std::max(free_from, heights[port.id].inside - card.pin_offset(side, 0).y());
        port.position = {
            side == Side::input ? kernels.left() - gap - card.rect.width() : kernels.right() + gap, top};
        free_from = top + card.rect.height() + card_metrics::grid;
    }
    std::ranges::stable_sort(ports, {}, [&](const Port &port) { return heights[port.id]; });
}

// The middle of the kernels that have left may be taken by one that has stayed.
void move_clear(Diagram rest, const graphs::Graph &inner, graphs::Kernel &kernel)
{
    std::erase_if(rest.cards, [&](const Card &card) {
        return graphs::find_id(inner.kernels, card.id) || graphs::find_id(inner.stickies, card.id);
    });
    Card card{.kind = Card::Kind::subgraph, .title = kernel.name, .subtitle = kernel.use};
    card.inputs.resize(inner.inputs.size());
    card.outputs.resize(inner.outputs.size());
    fit_to_contents(card);
    card.rect.moveTo(kernel.position->x, kernel.position->y);
    kernel.position->y = rest.clear_place(card.rect).y();
}

} // namespace

void arrange_subgraph(const Diagram &before, graphs::Graph &inner, graphs::Kernel &card)
{
    QRectF kernels;
    for (const Card &each : before.cards)
        if (graphs::find_id(inner.kernels, each.id) || graphs::find_id(inner.buffers, each.id))
            kernels |= each.rect;
    arrange_ports(before, inner, inner.inputs, Side::input, kernels,
                  [](const graphs::GraphInput &input) { return input.to.front(); });
    arrange_ports(before, inner, inner.outputs, Side::output, kernels,
                  [](const graphs::GraphOutput &output) { return output.from; });
    if (card.position)
        move_clear(before, inner, card);
}

} // namespace danbi::studio
