// The few lines that close a run: time, throughput, the busiest kernel, and items left over.
#pragma once

#include "base/stats.h"

namespace danbi::runtime {

std::string summary(std::string_view program, const Stats &stats);

// One line, for while it runs.
std::string progress_text(std::string_view program, const Stats &stats, bool paused);

} // namespace danbi::runtime
