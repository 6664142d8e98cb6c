// Runs a graph under one scheduler after another, and times them.
#pragma once

#include "app/services/compare/results.h"
#include "app/services/launch/children.h"
#include "app/services/verify/trials.h"

namespace danbi::compare {

struct Options {
    std::vector<std::string> schedulers;
    int rounds = 3;
    double seconds = 3; // after which a run is cut, and not repeated
};

struct Outcome {
    Results results;
    int exit_status = 0; // 0 if any scheduler ran the graph, and otherwise that of the first
};

// Throws as verify::Trials does.
Outcome time_schedulers(graphs::Plan plan, const verify::TrialOptions &trial_options, const Options &options);

} // namespace danbi::compare
