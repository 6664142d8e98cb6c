// Ticket links inside a card: dotted lines from a filled diamond to hollow ones. Points are the card's own.
#pragma once

#include "app/studio/document/card.h"

class QColor;

namespace danbi::studio {

class Brush;

void paint_ticket_links(Brush &brush, const Card &card, const QColor &ground,
                        const std::vector<ElementId> &selected);

// The drawn link whose diamond or line is there, or 0.
ElementId ticket_link_at(const Card &card, QPointF point);

QPointF diamond_point(const Card &card, Side side, int row);

} // namespace danbi::studio
