// Copy and paste, as the file's own text.
#pragma once

#include "graphs/model/graph.h"

#include <filesystem>
#include <span>

namespace danbi::graphs {

// What select_elements picks, as a small graph file.
std::string copy_fragment(const Graph &graph, std::span<const ElementId> ids);

// A fragment, or any piece of a graph file, ready for insert_elements. Nothing if the text holds no node.
// It is migrated if it names an older format. `folder` is that of the graph that will take it, if any.
std::optional<Graph> read_fragment(std::string_view text, const std::filesystem::path &folder = {});

} // namespace danbi::graphs
