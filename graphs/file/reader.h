// Reads a graph file.
#pragma once

#include "graphs/model/problem.h"

#include <filesystem>

namespace danbi::graphs {

// Either a graph or the reason why there is none: no file, no TOML, a newer format, or past a limit.
// Whatever else is wrong, unknown keys too, is kept in the graph for check() to report.
struct ReadResult {
    std::optional<Graph> graph;
    Problem problem;
};

// `bytes` may be UTF-8 or UTF-16, with any line ends. `file` only names it in the problem.
ReadResult read_graph(std::string_view bytes, const std::string &file = {});

ReadResult load_graph(const std::filesystem::path &path);

// One TOML value, as typed into a field: `8`, `0.5`, `"text"` or `[1, 2]`.
std::optional<Value> read_value(std::string_view text);

} // namespace danbi::graphs
