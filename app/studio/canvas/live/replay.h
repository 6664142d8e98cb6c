// What the diagram shows in place of a run's present figures: a span of the run, a recorded run, two runs
// compared, or a finding on one queue.
#pragma once

#include "app/services/launch/run_stats.h"

#include <QString>

namespace danbi::studio {

struct Replay {
    QString caption;                          // says what is shown, in the status bar
    std::optional<launch::RunStats> stats;    // of the run's own graph
    std::optional<launch::RunStats> baseline; // another run, to compare with by name
    std::string tagged_input;                 // the queue into it carries `tag`
    QString tag;
    bool is_prediction = false;
};

} // namespace danbi::studio
