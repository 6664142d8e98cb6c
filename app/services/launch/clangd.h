// What clangd needs to understand a graph's kernels, in our editor or another: their headers and their
// compile commands.
#pragma once

#include "app/services/launch/children.h"
#include "codegen/program.h"
#include "graphs/analysis/check.h"

namespace danbi::launch {

// Writes the generated files and a compile_commands.json under .danbi/ beside the graph, and links the
// latter from the graph's folder unless the user has their own. Returns what went wrong, or nothing.
[[nodiscard]] std::optional<std::string> write_clangd_files(const graphs::Plan &plan,
                                                            const std::filesystem::path &graph_file);

struct CodeContext {
    std::vector<codegen::GeneratedFile> headers; // These belong in the folder that the command names.
    CommandLine command;
    bool is_compiled = false; // Otherwise it may be a header that makes sense only where it is included.
};

// Says how `source` is compiled, with its generated headers in `generated`. Other parts of the graph may have
// errors. It writes nothing.
CodeContext code_context(const graphs::Graph &graph, const graphs::CheckResult &checked,
                         const std::filesystem::path &graph_file, const std::filesystem::path &source,
                         const std::filesystem::path &generated);

} // namespace danbi::launch
