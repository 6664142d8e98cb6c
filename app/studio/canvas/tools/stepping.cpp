// Arrows go by the cards' places, and the other walk by their connections.
#include "app/studio/canvas/tools/stepping.h"

#include <algorithm>
#include <limits>

namespace danbi::studio {
namespace {

std::vector<ElementId> round_of(const Diagram &diagram, const Card &card)
{
    std::vector<ElementId> round{card.id};
    const auto add = [&](ElementId id) {
        if (id != 0 && std::ranges::count(round, id) == 0)
            round.push_back(id);
    };
    for (const auto end : {&Edge::from, &Edge::to})
        for (const Edge &edge : diagram.edges)
            if ((edge.*end).node == card.id)
                add(edge.id);
    for (const graphs::TicketLink &link : card.links)
        add(link.id);
    return round;
}

} // namespace

ElementId card_towards(const Diagram &diagram, QPointF from, QPointF direction)
{
    ElementId nearest = 0;
    double least = std::numeric_limits<double>::max();
    for (const Card &card : diagram.cards) {
        const QPointF away = card.rect.center() - from;
        const double ahead = QPointF::dotProduct(away, direction);
        const double cost = ahead + 2 * (away - direction * ahead).manhattanLength();
        if (ahead > 0 && cost < least) {
            least = cost;
            nearest = card.id;
        }
    }
    return nearest;
}

ElementId next_line(const Diagram &diagram, ElementId &card, ElementId current)
{
    const Edge *edge = diagram.edge(current);
    for (const ElementId owner : {current, card, edge ? edge->from.node : 0, edge ? edge->to.node : 0}) {
        if (!diagram.card(owner))
            continue;
        const std::vector<ElementId> round = round_of(diagram, *diagram.card(owner));
        if (const auto found = std::ranges::find(round, current); found != round.end()) {
            card = owner;
            return found + 1 == round.end() ? round.front() : found[1];
        }
    }
    return current;
}

} // namespace danbi::studio
