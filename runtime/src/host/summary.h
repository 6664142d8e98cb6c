// Formats the summary that closes a run: time, throughput, the busiest kernel, and items left over.
#pragma once

#include "base/stats.h"

namespace danbi::runtime {

std::string summary(std::string_view program, const Stats &stats);

// Returns the one line that is shown while the run goes on.
std::string progress_text(std::string_view program, const Stats &stats, bool paused);

} // namespace danbi::runtime
