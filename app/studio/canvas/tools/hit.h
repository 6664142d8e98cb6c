// What lies under the pointer.
#pragma once

#include "app/studio/document/diagram.h"

namespace danbi::studio {

class Drawing;
class EdgeItem;
struct Tag;

// Holds pointers into the drawing, so it is void once the document or the overlay changes.
struct Hit {
    enum class Part { nothing, card, pin, add_port, ticket_link, edge, badge, button };

    Part part = Part::nothing;
    ElementId id = 0; // what a click would select
    Socket socket;    // of a pin, or of a + handle
    const EdgeItem *edge = nullptr;
    const Tag *button = nullptr;
};

// Small things keep their reach on screen as `zoom` falls.
Hit hit_at(const Drawing &drawing, QPointF point, double zoom);

const EdgeItem *edge_at(const Drawing &drawing, QPointF point, double reach);

} // namespace danbi::studio
