// Copy, paste and duplicate, by way of the graph file's own text.
#pragma once

#include <QPointF>

#include <filesystem>
#include <optional>

namespace danbi::studio {

class Document;

struct Clipping {
    std::string text;
    std::filesystem::path folder; // where its relative paths start; empty if unknown
};

Clipping copy_selection(const Document &document);

// Adds the clipping as one undo step and selects it. It goes beside its old place, or else has its top
// left corner at `corner`. From another folder, it goes on using the C files, subgraphs and buffer files
// there. Returns what went wrong, or empty.
std::string paste(Document &document, const Clipping &clipping, std::optional<QPointF> corner = {});

void duplicate_selection(Document &document);

} // namespace danbi::studio
