// Runs a program from its standard input to its standard output, for a limited time.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace danbi::graphs {

// Its output, if it exits with 0 in time. Else nothing, and the program is no longer running.
std::optional<std::string> run_filter(const std::vector<std::string> &command, const std::string &input,
                                      std::chrono::milliseconds time_limit);

} // namespace danbi::graphs
