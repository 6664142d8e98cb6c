// The command that starts the ranks, and starting it.
#pragma once

#include "host/options.h"

#include <sys/types.h>

namespace danbi::runtime {

// `arguments` are the program's own, and `launcher` the name of its socket. Throws Error.
std::vector<std::string> mpirun_command(const Options &options, std::span<const char *const> arguments,
                                        const std::string &launcher);

// It writes its messages to `messages`, and is told to end when this process does. Throws Error.
pid_t start_mpirun(std::vector<std::string> command, int messages);

} // namespace danbi::runtime
