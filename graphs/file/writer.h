// Writes a graph file in its one canonical form, with its comments and in its order.
#pragma once

#include "graphs/model/graph.h"

#include <filesystem>

namespace danbi::graphs {

std::string write_graph(const Graph &graph);

// Saves atomically. Returns a message that names the file and the cause, or nothing on success.
[[nodiscard]] std::optional<std::string> save_graph(const Graph &graph, const std::filesystem::path &path);

// One line of TOML without comments, which read_value reads back. Empty for none.
std::string write_value(const Value &value);

} // namespace danbi::graphs
