// How a run gets into the history. `danbi run` becomes the program, so it leaves the run's setup in a file
// that the program inherits. At its end the program appends a line of statistics and then its changes, and
// hands the file to `danbi record-run`.
#pragma once

#include "app/services/history/history.h"
#include "codegen/program.h"

namespace danbi::history {

// What DANBI_HISTORY asks for: "off", or how much to keep, such as "200M". Nothing means that no run is
// recorded. Throws Error for any other value.
std::optional<std::uint64_t> size_to_keep();

Machine this_machine();

// `overrides` are the values of --param, and `flags` those of the run's other flags that are worth keeping.
RunSetup describe_run(const std::filesystem::path &graph, const graphs::Plan &plan,
                      const std::vector<codegen::GeneratedFile> &files,
                      const std::vector<std::string> &overrides, std::vector<std::string> flags);

// The start of the file: one line.
std::string opening_line(const RunSetup &setup);

// Takes the whole file. Throws Error.
RunId record(const History &history, std::string_view lines);

} // namespace danbi::history
