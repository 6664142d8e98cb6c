// What every way of starting a program does first: reading its defaults, and choosing its settings.
#pragma once

#include "engine/description.h"
#include "host/options.h"
#include "monitor/messages.h"

namespace danbi::runtime {

// NAME=VALUE, first those that are built in and then those of --defaults-fd. Throws Error.
std::vector<std::string> read_defaults(const char *const *built_in, int descriptor);

// Takes out the entries @NAME=TEXT, which are not parameters.
std::vector<GraphFile> take_graph_files(std::vector<std::string> &defaults);

// `ranks_on_machine` share its memory.
Settings settings_for(const Options &options, Roommates roommates = {}, std::size_t ranks_on_machine = 1);

} // namespace danbi::runtime
