// Turns one of the user's own kernels into a library kernel: an entry in a pack's manifest, and a copy of its
// C.
#pragma once

#include "app/studio/document/change.h"

#include <filesystem>

namespace danbi::studio {

class Document;

struct PackTarget {
    std::filesystem::path folder; // the pack's, which need not exist
    std::string kernel;
    std::string note;
    bool replaces_kernel = true; // the graph then uses the library kernel
};

// Why this kernel cannot go into any pack, or empty if it can.
std::string packing_obstacle(const Document &document, ElementId kernel);

// Overwrites no file, and only appends to the manifest. Returns why it cannot, or empty on success.
std::string save_into_pack(Document &document, ElementId kernel, const PackTarget &target);

} // namespace danbi::studio
