// Runs as JSON: how a setup is stored, and what `danbi runs --json` prints. Bytes that are no UTF-8 become
// U+FFFD.
#pragma once

#include "app/services/history/comparison.h"

namespace danbi::history {

// One line.
std::string setup_json(const RunSetup &setup, const Machine &machine);
bool read_setup(std::string_view json, RunSetup &setup, Machine &machine);

std::string to_json(const std::vector<RunSummary> &runs);
std::string to_json(const RecordedRun &run);
std::string to_json(const RecordedRun &before, const RecordedRun &after, const Comparison &comparison);

} // namespace danbi::history
