// Everything that can be put on a canvas, for the palette panel and for quick-add alike.
#pragma once

#include "graphs/file/pack.h"

#include <QString>

namespace danbi::studio {

class Document;

// A drag of this type carries an entry's key, in UTF-8.
inline constexpr const char *palette_mime_type = "application/x-danbi-palette-entry";

// The key of a library kernel or a subgraph is its `use`. These are the others.
namespace palette_key {
inline constexpr std::string_view block_kernel = "new:block";
inline constexpr std::string_view dynamic_kernel = "new:dynamic";
inline constexpr std::string_view buffer = "new:buffer";
inline constexpr std::string_view note = "new:note";
inline constexpr std::string_view graph_input = "new:input";
inline constexpr std::string_view graph_output = "new:output";
} // namespace palette_key

struct PaletteEntry {
    std::string key;
    QString group;       // "New", a pack's name, or "Subgraphs"
    QString title;       // "Block kernel", "read"
    QString note;        // its documentation; the first line is the summary
    QString reference;   // a library kernel's ports and parameters, one a line
    QString marked_note; // a library kernel's `note`, with its backticks

    bool operator==(const PaletteEntry &) const = default;
};

// In the order to show. Subgraphs are the graphs in the document's folder that have ports of their own.
std::vector<PaletteEntry> palette_entries(const Document &document);

// The packs that the document could use if they were not broken.
using Packs = std::vector<std::shared_ptr<const graphs::Pack>>;
Packs broken_packs(const Document &document);

// Whether `text` holds every word of `query`, in any case.
bool matches(const QString &text, const QString &query);

// The entries that hold every word of `query`, those that match by name first.
std::vector<PaletteEntry> search_palette(std::vector<PaletteEntry> entries, const QString &query);

// The manifest's entry for a `use` such as "io.read". Null if there is none.
std::shared_ptr<const graphs::PackKernel> find_library_kernel(const Document &document,
                                                              const std::string &use);

} // namespace danbi::studio
