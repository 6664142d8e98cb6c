// Turns format 1 into format 2. The reader calls it, so nothing past the reader knows of format 1.
#pragma once

#include "graphs/model/graph.h"

#include <filesystem>

namespace danbi::graphs {

// The format that a parsed graph or manifest is in. A file that names none is in the first.
int format_of(const Value &document);

// Rewrites a graph that was read in an older format so that it means the same in the present one. `folder`
// is its file's, where a user's pack may hide a built-in one; it is empty for a graph that has no file.
void migrate(Graph &graph, const std::filesystem::path &folder);

// The text of a manifest in the present format. Only its `format` changes, since every key of format 1 has
// kept its meaning there. Throws a Refusal.
std::string migrated_manifest(std::string_view bytes);

} // namespace danbi::graphs
