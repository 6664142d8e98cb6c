// A single process and a rank both start with these steps: reading the defaults, wiring, and choosing
// settings.
#pragma once

#include "base/error.h"
#include "execution/description.h"
#include "host/options.h"
#include "host/wiring.h"
#include "observe/messages.h"

namespace danbi::runtime {

// Gives the entries NAME=VALUE, first those that are built in and then those of --defaults-fd. Throws Error.
std::vector<std::string> read_defaults(const char *const *built_in, int descriptor);

// Takes out the entries NAME=TEXT that start with `mark`, which are not parameters. An '@' marks a graph
// file.
std::vector<GraphFile> take_marked(std::vector<std::string> &defaults, char mark);

// Runs the program's wiring, and guards all files that it and the options name. Among the defaults, an entry
// <WHAT=PATH names a source of the program. Throws Error.
void wire(danbi_graph &graph, const danbi_program &program, std::vector<std::string> defaults,
          const Options &options);

// The machine's memory is divided among `ranks_on_machine`.
Settings settings_for(const Options &options, CpuShare share = {}, std::size_t ranks_on_machine = 1);

// Writes --stats for a run whose queues do not even fit, or the file of an earlier run would pass for this
// one's. Throws Error.
void write_stats_of_no_run(ExitStatus refusal, const Options &options, const Settings &settings);

} // namespace danbi::runtime
