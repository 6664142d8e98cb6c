// Ranks library kernels and their presets for what a user types, for the editor and the command alike.
#pragma once

#include "graphs/file/pack.h"

namespace danbi::graphs {

// What something can be found by.
struct SearchTerms {
    std::string group; // a kernel's pack, or a preset's PACK.KERNEL
    std::string name;
    std::vector<std::string> keywords; // the most telling first
    std::string note;                  // its first line counts for more than the rest

    bool operator==(const SearchTerms &) const = default;
};

// `preset` is null for the kernel itself.
SearchTerms terms_of(const Pack &pack, const PackKernel &kernel, const PackPreset *preset = nullptr);

// Lower is better, and none is no match. Case, spaces and punctuation do not count, nor do the module and the
// type suffix of a GNU Radio name such as analog.sig_source_c. An empty query matches all alike.
std::optional<int> match_rank(const SearchTerms &terms, std::string_view query);

// Whether the words of such a match stand only in the note, after its summary.
bool is_weak_match(int rank);

struct PackMatch {
    const Pack *pack = nullptr;
    const PackKernel *kernel = nullptr;
    const PackPreset *preset = nullptr; // null for the kernel as it is
};

// The best come first, and equals keep their order. Kernels that only list devices are left out.
std::vector<PackMatch> search_packs(const std::vector<const Pack *> &packs, std::string_view query);

} // namespace danbi::graphs
