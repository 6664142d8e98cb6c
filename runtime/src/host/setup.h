// What every way of starting a program does first: reading its defaults, and choosing its settings.
#pragma once

#include "base/error.h"
#include "execution/description.h"
#include "host/options.h"
#include "host/wiring.h"
#include "observe/messages.h"

namespace danbi::runtime {

// NAME=VALUE, first those that are built in and then those of --defaults-fd. Throws Error.
std::vector<std::string> read_defaults(const char *const *built_in, int descriptor);

// Takes out the entries @NAME=TEXT, which are not parameters.
std::vector<GraphFile> take_graph_files(std::vector<std::string> &defaults);

// Runs the program's wiring, and guards all files that it and the options name. Among the defaults, an entry
// <WHAT=PATH names a source of the program. Throws Error.
void wire(danbi_graph &graph, const danbi_program &program, std::vector<std::string> defaults,
          const Options &options);

// `ranks_on_machine` share its memory.
Settings settings_for(const Options &options, CpuShare share = {}, std::size_t ranks_on_machine = 1);

// If the queues do not even fit. Or the file of an earlier run would pass for this one's. Throws Error.
void write_stats_of_no_run(ExitStatus refusal, const Options &options, const Settings &settings);

} // namespace danbi::runtime
