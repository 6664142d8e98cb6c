// Keeps a run from writing over what it is made of, as after a slip of the shell's completion.
#pragma once

#include "graphs/analysis/check.h"

#include <span>

namespace danbi::cli {

// Why the run must not start, or nothing. `checked` has a plan, and `params` are the values of --param.
// A kernel is taken to write its `output_path`, and its `path` if it has inputs and no outputs.
std::string overwriting_fault(const std::filesystem::path &graph, const graphs::CheckResult &checked,
                              std::span<const std::string> params);

} // namespace danbi::cli
