// Runs a graph at several worker counts, and compares what every queue carries.
#pragma once

#include "app/services/verify/report.h"
#include "app/services/verify/trials.h"

namespace danbi::verify {

struct Options {
    std::vector<int> workers{1, 2, 8}; // the first run is the one that the others must equal
    Limits limits;                     // with no `bytes`, the outputs share a default
};

struct Outcome {
    Report report;
    int exit_status = 0; // 0, 1 for a difference, or that of a first run that failed
};

// Throws as Trials does.
Outcome verify(graphs::Plan plan, const TrialOptions &trial_options, const Options &options);

} // namespace danbi::verify
