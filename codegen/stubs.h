// First versions of the user's kernel files. A file that exists is never touched.
#pragma once

#include "graphs/analysis/check.h"

namespace danbi::codegen {

struct StubResult {
    std::vector<std::filesystem::path> written;
    std::vector<std::string> errors; // each names the file and the cause
};

// Writes every missing file of the user's kernels, those inside subgraphs too.
StubResult write_stubs(const graphs::Plan &plan);

// Writes one kernel's file if it is missing. The rest of the graph may have errors.
StubResult write_stub(const graphs::Graph &graph, const graphs::CheckResult &checked,
                      graphs::ElementId kernel);

} // namespace danbi::codegen
