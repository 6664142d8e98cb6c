// From a graph's file to its program. Problems are printed as they are found, and errors end in a Refusal.
#pragma once

#include "app/cli/commands.h"
#include "codegen/graph_files.h"
#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "runtime/src/base/file_guard.h"

namespace danbi::cli {

// The Python package passes the text of a graph that it has not saved. It stands for that of GRAPH.
inline std::optional<std::string> unsaved_text;

graphs::ReadResult read_graph_file(const std::string &file);

struct Loaded {
    graphs::Graph graph;
    graphs::CheckResult checked;
    std::vector<std::string> port_entries; // see TiedGraph
};

// A graph that is about to run leaves the warnings about its streams to its program, which would repeat them.
// Whoever watches that run repeats none.
enum class Purpose { inspection, running, watching };

// `params` are the values of --param. The first gives a plan, and the second also a graph that has errors.
// With `ports`, kernels take the place of the graph's own ports.
Loaded load_checked(const std::string &file, const std::vector<std::string> &params = {},
                    Purpose purpose = Purpose::inspection, const PortFlags *ports = nullptr);
Loaded load_with_problems(const std::string &file, const std::vector<std::string> &params,
                          Purpose purpose = Purpose::inspection, const PortFlags *ports = nullptr);

// For a pack.toml, gives the plan of a subgraph that uses each of the pack's kernels.
graphs::Plan load_graph_or_pack(const std::string &file, const std::vector<std::string> &params = {});

struct Runnable {
    graphs::Plan plan;
    std::vector<codegen::GeneratedFile> files; // see codegen/graph_files.h
    std::vector<std::string> port_entries;
};

Runnable load_runnable(const std::string &file, const std::vector<std::string> &params = {},
                       Purpose purpose = Purpose::inspection, const PortFlags *ports = nullptr);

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
