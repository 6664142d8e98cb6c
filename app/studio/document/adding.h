// Puts palette entries into the graph: alone, at the end of a wire, or into a queue. Each is one undo step,
// selects the new node and returns its id, or returns 0 if it does not fit.
#pragma once

#include "app/studio/document/palette.h"
#include "app/studio/document/wiring.h"
#include "graphs/model/language.h"

namespace danbi::studio {

struct NewNode {
    std::string key;
    std::string name;                                // empty for one made from the key
    graphs::Language language = graphs::Language::c; // of the user's own kernel
};

// Moves down from `centre` as far as it must to stay clear of other cards.
ElementId add_node(Document &document, const NewNode &node, QPointF centre);

bool fits_on_wire(const Document &document, const std::string &key, const Socket &anchor);
ElementId add_on_wire(Document &document, const NewNode &node, const Socket &anchor, QPointF pin);

// The cards after the queue move right if there is no room.
bool fits_into_queue(const Document &document, const std::string &key, ElementId queue);
ElementId add_into_queue(Document &document, const NewNode &node, ElementId queue, QPointF centre);

// The same for the kernel that mends a queue whose ends do not fit. It selects nothing.
void apply_insertion(Document &document, const graphs::Insertion &insertion);

// The same for a kernel of the document that has no lines yet.
bool can_insert(const Document &document, ElementId kernel, ElementId queue);
void insert_into_queue(Document &document, ElementId kernel, ElementId queue, QPointF centre);

} // namespace danbi::studio
