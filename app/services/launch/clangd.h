// What an outside editor needs to understand a graph's kernels: their headers and their compile commands.
#pragma once

#include "graphs/analysis/plan.h"

namespace danbi::launch {

// Writes the generated files and a compile_commands.json under .danbi/ beside the graph, and links the
// latter from the graph's folder unless the user has their own. Returns what went wrong, or nothing.
[[nodiscard]] std::optional<std::string> write_clangd_files(const graphs::Plan &plan,
                                                            const std::filesystem::path &graph_file);

} // namespace danbi::launch
