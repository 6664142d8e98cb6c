// Runs that are repeated, and perhaps cut, must not replace the files that a whole run has written.
#pragma once

#include "graphs/analysis/plan.h"

#include <span>

namespace danbi::verify {

// Points the `path` of library kernels that have no outputs into `folder`. `params` are the values of
// --param. Returns the user's own kernels of that kind, whose paths may as well be read, and so stay.
std::vector<std::string> divert_outputs(graphs::Plan &plan, std::span<const std::string> params,
                                        const std::filesystem::path &folder);

std::string note_on_undiverted(const std::string &kernel);

} // namespace danbi::verify
