// Finds where two runs part. One wrong item makes every queue after it differ, so the first is the one that
// no other difference can have caused.
#pragma once

#include "app/services/verify/recording.h"
#include "app/services/verify/report.h"
#include "graphs/analysis/plan.h"

namespace danbi::verify {

struct Comparison {
    std::optional<Difference> difference;
    std::uint64_t items = 0;            // that were compared, each output counted once
    std::vector<std::string> cut_short; // the outputs of which both runs pushed more than was kept
};

Comparison compare(const graphs::Plan &plan, const Recording &expected, const Recording &found);

} // namespace danbi::verify
