// Reads a run's statistics, which the runtime defines.
#pragma once

#include "runtime/src/base/stats.h"

#include <filesystem>

namespace danbi::launch {

using RunStats = runtime::Stats;
using runtime::Breakdown, runtime::Decisions, runtime::KernelStats, runtime::QueueStats, runtime::RunStatus;

// Reads a --stats file. On failure, `error` names the file and the cause.
std::optional<RunStats> read_stats_file(const std::filesystem::path &file, std::string &error);

// The same, from its text.
std::optional<RunStats> parse_stats(std::string_view text, std::string &error);

} // namespace danbi::launch
