// The drawing in words, for tooltips, search and screen readers. All of it is plain text.
#pragma once

#include "app/studio/document/diagram.h"

#include <QString>

namespace danbi::studio {

class CardItem;
class Document;
class EdgeItem;

// A fault as the model words it, with a capital unless it starts with a name.
QString as_sentence(const std::string &fault);

QString searchable_text(const Card &card);
QString summary_of(const Card &card); // its file or library kernel, or a note's first line

QString name_of(const Card &card);                         // "Kernel sort"
QString name_of(const Diagram &diagram, const Edge &edge); // "Queue sort.runs → split.runs"

// Several lines: what it is, its figures during a run, and its problems.
QString describe(const Document &document, const CardItem &item);
QString describe(const Document &document, const EdgeItem &item);
QString describe(const Document &document, const Socket &socket);

// Those of a card, with its ticket links, or of a line.
std::vector<graphs::Problem> problems_of(const Document &document, ElementId id);

} // namespace danbi::studio
