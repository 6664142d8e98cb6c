// A program that is given --ranks becomes the launcher: it has mpirun start the ranks, and represents them.
// Signals, descriptors and the exit status are then as with one process, and no rank outlives it.
#pragma once

#include "base/error.h"
#include "host/options.h"

namespace danbi::runtime {

// Throws Error.
ExitStatus launch_ranks(const Options &options, std::span<const char *const> arguments, bool may_read_input);

} // namespace danbi::runtime
