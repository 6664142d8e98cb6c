// Edits that only move nodes. Each is one undo step.
#pragma once

#include "app/studio/document/card.h"

namespace danbi::studio {

class Document;
struct Diagram;

enum class Alignment { start, centre, end };

std::vector<const Card *> selected_cards(const Document &document);

void move_selection(Document &document, QPointF offset, const QString &merge_key = {});
void align_selection(Document &document, Qt::Orientation along, Alignment alignment);
void distribute_selection(Document &document, Qt::Orientation along); // with equal gaps
void tidy(Document &document);

// Places the nodes that have no place yet. `diagram` gives their sizes.
void place_new_cards(graphs::Graph &graph, const Diagram &diagram);

} // namespace danbi::studio
