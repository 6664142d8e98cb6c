// What the command does for the Python package, which starts it. docs/protocol.md describes their exchange.
#pragma once

#include "app/cli/ports.h"

namespace danbi::cli {

// Replaces `--from-python FD` by the arguments in that file. An array or a graph's text may not fit on a
// command line.
void take_arguments_of_python(int &argc, char **&argv);

// Lists the graph's ports on the socket, and ties each to the shared memory that comes back. Throws Refusal.
Ties ties_to_python(const graphs::Graph &graph, const graphs::CheckResult &checked, int socket);

// A command that pip has put into a virtual environment runs Python kernels there, unless the user has
// chosen.
void prefer_own_interpreter();

} // namespace danbi::cli
