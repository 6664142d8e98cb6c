// The command line that starts a program which `build_program` has made.
#pragma once

#include "app/services/launch/build.h"
#include "app/services/launch/children.h"
#include "app/services/launch/run_stats.h"
#include "codegen/program.h"
#include "runtime/src/base/file_guard.h"

#include <csignal>
#include <unordered_map>

namespace danbi::launch {

// A file in memory that programs started later inherit. Its position is at its end.
int inherited_file(std::string_view contents);

// Keeps the signals that stop a run waiting, here and in a program that is started, and returns them.
sigset_t hold_interrupts();

// Whether a run had the kernels and queues that the plan has.
bool is_run_of(const RunStats &stats, const graphs::Plan &plan);

// The value of each parameter as a path from the working directory. `params` are the values of --param.
std::unordered_map<std::string, std::string> paths_in(const graphs::Plan &plan,
                                                      std::span<const std::string> params);

// The files that the graph is made of, which no command may overwrite. `files` are those that its build has
// read.
std::vector<runtime::FileUse> sources_of(const graphs::Plan &plan,
                                         std::set<std::filesystem::path> files = {});

// Gives the program its defaults, its sources, the `files` of its graph, and `params`, the values of --param.
// The command may be started any number of times, one after the other. The program writes none of `guarded`
// either.
CommandLine invocation(const BuiltProgram &program, const graphs::Plan &plan,
                       std::span<const codegen::GeneratedFile> files, std::span<const std::string> params,
                       std::vector<runtime::FileUse> guarded = {});

} // namespace danbi::launch
