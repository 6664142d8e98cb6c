// From a graph's file to its program. Problems are printed as they are found, and errors end in a Refusal.
#pragma once

#include "app/cli/commands.h"
#include "codegen/graph_files.h"
#include "graphs/analysis/check.h"
#include "runtime/src/base/file_guard.h"

namespace danbi::cli {

struct Loaded {
    graphs::Graph graph;
    graphs::CheckResult checked;
};

// A graph that is about to run leaves the warnings about its streams to its program, which would repeat them.
// Only a library may have ports of its own.
enum class Purpose { inspection, running, library };

// `params` are the values of --param. The first gives a plan, and the second also a graph that has errors.
Loaded load_checked(const std::string &file, const std::vector<std::string> &params = {},
                    Purpose purpose = Purpose::inspection);
Loaded load_with_problems(const std::string &file, const std::vector<std::string> &params,
                          Purpose purpose = Purpose::inspection);

// For a pack.toml, gives the plan of a subgraph that uses each of the pack's kernels.
graphs::Plan load_graph_or_pack(const std::string &file, const std::vector<std::string> &params = {});

struct Runnable {
    graphs::Plan plan;
    std::vector<codegen::GeneratedFile> files; // see codegen/graph_files.h
};

Runnable load_runnable(const std::string &file, const std::vector<std::string> &params = {},
                       Purpose purpose = Purpose::inspection);

// Gives empty statistics for an empty name.
launch::RunStats load_stats(const std::string &file);

// Runs are recorded in this file, so nothing else may write it.
runtime::FileUse history_file();

// Throws if `written` is a file that the graph is made of or reads, the history, or `statistics`. A program
// that runs guards these by itself.
void guard_output(const runtime::FileUse &written, const graphs::Plan &plan,
                  std::span<const std::string> params, const std::string &statistics = {});

inline const runtime::FileUse standard_output{runtime::FileUse::Kind::printed, "-", "standard output"};

} // namespace danbi::cli
