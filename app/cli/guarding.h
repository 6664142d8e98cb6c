// Guards a graph's files against what the command itself writes. A program that runs guards them by itself.
#pragma once

#include "graphs/analysis/plan.h"
#include "runtime/src/base/file_guard.h"

#include <span>

namespace danbi::cli {

// Runs are recorded in this file, so nothing else may write it.
runtime::FileUse history_file();

// Throws if `written` is a file that the graph is made of or reads, the history, or `statistics`. `params`
// are the values of --param.
void guard_output(const runtime::FileUse &written, const graphs::Plan &plan,
                  std::span<const std::string> params, const std::string &statistics = {});

inline const runtime::FileUse standard_output{runtime::FileUse::Kind::printed, "-", "standard output"};

} // namespace danbi::cli
