// From a graph's file to its program: what `run`, `verify` and `export` share.
#pragma once

#include "app/cli/commands.h"
#include "app/services/launch/build.h"
#include "codegen/program.h"

namespace danbi::cli {

struct Runnable {
    int refusal = success; // the status to end with, if there is no plan. Its cause has been printed
    graphs::Plan plan;
    std::vector<codegen::GeneratedFile> files; // see codegen/graph_files.h
};

// Only a library may have ports of its own.
Runnable load_runnable(const std::string &file, const std::vector<std::string> &params = {},
                       bool is_library = false);

// With the user's cache, and the compiler's messages on standard error.
launch::BuildOptions build_options(const RunArguments &arguments);

// For a command that builds the program and runs it several times: what `trials` returns, or the status for
// an interrupt or a failed build.
int status_of_trials(const std::function<int()> &trials);

// Until a program has handlers of its own. Compilers end with this process.
void end_when_interrupted();

} // namespace danbi::cli
