// Moves the numbers of a library kernel, as a drag in its plot does, wherever each of them is written.
#pragma once

#include "app/studio/document/change.h"

#include <QString>

namespace danbi::studio {

class Document;

using NumberValues = std::vector<std::pair<std::string, double>>;

// A number can be moved unless it is computed from several of the graph's parameters, from one and a stream,
// or from one that has choices.
bool can_move_number(const Document &document, ElementId kernel, const std::string &name);

// Where a number refers to a parameter of the graph, that parameter moves, within its bounds. Edits with the
// same `gesture` are one undo step.
void move_numbers(Document &document, ElementId kernel, const NumberValues &values, const QString &gesture);

} // namespace danbi::studio
