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
    bool is_migrated = false; // the file is in an older format, and saving the graph upgrades it
};

// `bytes` may be UTF-8 or UTF-16, with any line ends. The graph is in the present format, whatever theirs.
// `file` is not read: it is named in the problem, and tells the migration which packs stand beside it.
ReadResult read_graph(std::string_view bytes, const std::string &file = {});

// The same with no migration, for a graph that is only to be written again in the format that it has.
ReadResult read_unmigrated_graph(std::string_view bytes, const std::string &file = {});

ReadResult load_graph(const std::filesystem::path &path);

// One TOML value, as typed into a field: `8`, `0.5`, `"text"` or `[1, 2]`.
std::optional<Value> read_value(std::string_view text);

} // namespace danbi::graphs
