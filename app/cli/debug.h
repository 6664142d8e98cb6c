// danbi debug: steps through a run that it starts, or through one that listens on a socket.
#pragma once

#include "app/cli/commands.h"

namespace danbi::cli {

struct DebugArguments {
    std::string socket; // to attach to, instead of starting a run
    std::string input;  // the graph's standard input
};

int debug_run(const DebugArguments &arguments, RunArguments run_arguments);

} // namespace danbi::cli
