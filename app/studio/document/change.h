// What one edit, undo or reload did, so that a view redoes no more than it must.
#pragma once

#include "app/studio/document/strings.h"
#include "graphs/model/graph.h"

namespace danbi::studio {

using graphs::ElementId;

// Top-level elements only. With no ids at all, the graph's own keys or its check result changed.
struct Change {
    std::vector<ElementId> added, removed, edited;
    bool only_moves = false; // nothing but positions, so the problems are the same
    bool opened = false;     // another file took the document's place
    bool may_go_on = false;  // The edit is one of a series, such as a keystroke in a field. No undo is.
};

} // namespace danbi::studio
