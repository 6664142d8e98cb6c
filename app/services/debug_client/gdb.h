// Starting gdb on a run: for the editor to drive, or on the terminal of `danbi debug`.
#pragma once

#include "app/services/launch/children.h"

#include <cstdint>
#include <functional>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::debug_client {

// This gdb speaks its machine interface, and reads nobody's settings.
launch::CommandLine gdb_for_machines();

// Adds to gdb's message why this system lets it not attach, if it can tell.
std::string attach_fault(std::string_view message);

// Gives the name under which a kernel's fire function is linked. Throws a CommandError for a wrong name.
std::string fire_function(const graphs::Plan &plan, std::string_view kernel);

// Attaches, and lets the run go on until the kernel's function is called. Throws a CommandError for a wrong
// name.
launch::CommandLine gdb_command(std::int64_t pid, const graphs::Plan &plan, std::string_view kernel);

// Runs that command on this terminal to its end, and calls `when_attached` once it holds every thread. The
// run may then resume, and misses no breakpoint.
void run_gdb_here(const launch::CommandLine &command, std::int64_t pid,
                  const std::function<void()> &when_attached);

// That command, as it can be pasted into a shell.
std::string shell_text(const launch::CommandLine &command);

} // namespace danbi::debug_client
