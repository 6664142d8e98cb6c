// Runs a graph at several worker counts, and compares what every queue carries.
#pragma once

#include "app/services/launch/build.h"
#include "app/services/verify/recording.h"
#include "app/services/verify/report.h"

namespace danbi::verify {

struct Options {
    std::vector<int> workers{1, 2, 8}; // the first run is the one that the others must equal
    std::vector<std::string> params;   // the values of --param
    launch::CommandLine flags;         // further ones for the program
    Limits limits;                     // with no `bytes`, the outputs share a default
    launch::BuildOptions build;
    std::function<void(int workers)> on_run;
};

struct Outcome {
    Report report;
    int exit_status = 0; // 0, 1 for a difference, or that of a first run that failed
};

// Takes over standard input. Throws Interrupted on a signal to stop, and std::runtime_error if the program
// cannot be built or started. Either way it leaves no file behind.
Outcome verify(graphs::Plan plan, const Options &options);

} // namespace danbi::verify
