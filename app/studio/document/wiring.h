// Draws, moves and removes lines and ticket links. Each edit is one undo step.
#pragma once

#include "app/studio/document/diagram.h"

namespace danbi::studio {

class Document;

// A line that is being drawn from `anchor`: a new one, or `moved` with its other end picked up.
struct LooseWire {
    Socket anchor;
    std::optional<Edge> moved;

    const Edge *moved_edge() const { return moved ? &*moved : nullptr; }
};

// A new line from an input to another port of the same kernel is a ticket link.
bool is_ticket_link(const LooseWire &wire, const Socket &target);

// Why the wire cannot end there. Empty if it can.
std::string drop_fault(const Document &document, const LooseWire &wire, const Socket &target);
// What ending it there would make, such as "Feedback queue".
std::string drop_result(const Document &document, const LooseWire &wire, const Socket &target);
// Where a wire that is dropped on the body of a card goes. If no pin will do, one that can say why.
std::optional<Socket> drop_target(const Document &document, const LooseWire &wire, ElementId node);
// Selects the new line. Does nothing and returns false if there is a fault.
bool drop_wire(Document &document, const LooseWire &wire, const Socket &target);

// Removes every line at a pin.
void disconnect(Document &document, const Socket &socket);

} // namespace danbi::studio
