// The files of --stats and --trace are emptied before any kernel starts, so they are checked first.
#pragma once

#include "host/options.h"
#include "host/wiring.h"

namespace danbi::runtime {

// Throws Error if either is a file that the graph reads or writes.
void check_report_files(const Options &options, const danbi_graph &graph);

} // namespace danbi::runtime
