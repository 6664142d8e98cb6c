// Opening a run in gdb, at a kernel's C.
#pragma once

#include "app/services/launch/children.h"

#include <cstdint>
#include <functional>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::debug_client {

// Attaches, and lets the run go on until the kernel's function is called. Throws a CommandError for a wrong
// name.
launch::CommandLine gdb_command(std::int64_t pid, const graphs::Plan &plan, std::string_view kernel);

// Whether a debugger holds every thread of the process. The run may then resume, and misses no breakpoint.
bool is_traced(std::int64_t pid);

// Runs that command on this terminal to its end, and calls `when_attached` once the process is_traced.
void run_gdb_here(const launch::CommandLine &command, std::int64_t pid,
                  const std::function<void()> &when_attached);

// That command, as it can be pasted into a shell.
std::string shell_text(const launch::CommandLine &command);

} // namespace danbi::debug_client
