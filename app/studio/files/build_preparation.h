// What must be so before a saved graph is run or exported.
#pragma once

#include <QString>

namespace danbi::studio {

class Document;

// Writes the missing kernel files. Returns why the graph cannot be built, or an empty string.
// Only an export may have ports of its own, and is then a library.
QString prepare_to_build(const Document &document, bool is_export = false);

// Writes the missing kernel files, and what clangd needs in an outside editor. Returns what to tell the user.
QString write_missing_stubs(const Document &document);

} // namespace danbi::studio
