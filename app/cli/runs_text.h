// Recorded runs as text for people.
#pragma once

#include "app/services/history/comparison.h"

namespace danbi::cli {

std::string list_text(const std::vector<history::RunSummary> &runs);
std::string run_text(const history::RecordedRun &run);
std::string comparison_text(const history::RecordedRun &before, const history::RecordedRun &after);

} // namespace danbi::cli
