// Reading and checking the graph that a subcommand was given. Problems are printed as they are found.
#pragma once

#include "graphs/analysis/check.h"

namespace danbi::cli {

std::optional<graphs::Graph> read_graph_file(const std::string &file);

// `params` are the values of --param.
graphs::CheckResult check_graph(const graphs::Graph &graph, const std::string &file,
                                const std::vector<std::string> &params = {});

// Nothing if the graph has errors.
std::optional<graphs::Plan> load_plan(const std::string &file, const std::vector<std::string> &params = {});

// The same, but for a pack.toml it gives the plan of a subgraph that uses each of the pack's kernels.
std::optional<graphs::Plan> load_graph_or_pack(const std::string &file,
                                               const std::vector<std::string> &params = {});

// The status with which `run` and `export` must end because the plan cannot become a program, or 0.
int refuse_incomplete(const graphs::Plan &plan, const std::string &file, bool is_library = false);

} // namespace danbi::cli
