// Everything that can be put on a canvas, for the palette panel and for quick-add alike.
#pragma once

#include "graphs/file/pack_search.h"

#include <QString>

namespace danbi::studio {

class Document;

// A drag of this type carries an entry's key, in UTF-8.
inline constexpr const char *palette_mime_type = "application/x-danbi-palette-entry";

// The key of a library kernel or a subgraph is its `use`, and that of a preset is USE:PRESET. These are the
// others.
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
    QString group_note;  // the summary of its pack
    std::string use;     // of a library kernel or a preset
    graphs::SearchTerms terms;

    bool is_preset() const { return !use.empty() && key != use; }
    QString full_title() const; // "Block kernel", "io.read", "lowpass · dsp.fir"
    bool operator==(const PaletteEntry &) const = default;
};

// In the order to show, with each kernel's presets after it. Subgraphs are the graphs in the document's
// folder that have ports of their own.
std::vector<PaletteEntry> palette_entries(const Document &document);

// The packs that the document could use if they were not broken.
using Packs = std::vector<std::shared_ptr<const graphs::Pack>>;
Packs broken_packs(const Document &document);

// Whether `text` holds every word of `query`, in any case.
bool matches(const QString &text, const QString &query);

struct PaletteMatch {
    const PaletteEntry *entry = nullptr;
    bool is_weak = false; // The words stand only deep in its note.
};

// The best come first: see graphs::match_rank.
std::vector<PaletteMatch> search_palette(const std::vector<PaletteEntry> &entries, const QString &query);

// Whether `use` names a kernel of a pack that comes with DANBI, or of a copy of one.
bool is_built_in(const Document &document, const std::string &use);

// The manifest's entry for a `use` such as "io.read". Null if there is none.
std::shared_ptr<const graphs::PackKernel> find_library_kernel(const Document &document,
                                                              const std::string &use);

} // namespace danbi::studio
