// The files that a program carries so that a viewer can draw its graph.
#pragma once

#include "codegen/program.h"
#include "graphs/model/graph.h"

namespace danbi::codegen {

// The graph, then its subgraphs and its packs' manifests, which CheckResult::files lists as `used`. Written
// into an empty folder under their names, they make a graph that opens there. So no name leaves that folder,
// and no file is referred to by an absolute path.
std::vector<GeneratedFile> graph_files(const graphs::Graph &graph, const std::filesystem::path &file,
                                       std::span<const std::filesystem::path> used);

// "@NAME=TEXT", as a program takes it among its defaults.
std::string file_default(const GeneratedFile &file);

} // namespace danbi::codegen
