// Builds and runs the mpirun command that starts the ranks.
#pragma once

#include "host/options.h"

#include <sys/types.h>

namespace danbi::runtime {

// `arguments` are the program's own, and `launcher` the name of its socket. Throws Error.
std::vector<std::string> mpirun_command(const Options &options, std::span<const char *const> arguments,
                                        const std::string &launcher);

// mpirun's standard error goes to `messages`, and it gets SIGTERM when this process ends. Throws Error.
pid_t start_mpirun(const std::vector<std::string> &command, int messages);

} // namespace danbi::runtime
