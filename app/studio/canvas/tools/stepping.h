// Moves the selection through the diagram without a mouse.
#pragma once

#include "app/studio/document/diagram.h"

namespace danbi::studio {

// The nearest card from `from` in a direction such as {1, 0}, or 0 if there is none that way.
ElementId card_towards(const Diagram &diagram, QPointF from, QPointF direction);

// Steps from a card through its queues, buffer ties and ticket links, and back to the card.
// `card` remembers whose they are, since a queue has two.
ElementId next_line(const Diagram &diagram, ElementId &card, ElementId current);

} // namespace danbi::studio
