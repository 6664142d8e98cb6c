// Runs a graph under one scheduler after another, and times them.
#pragma once

#include "app/services/compare/results.h"
#include "app/services/launch/build.h"
#include "app/services/launch/children.h"

namespace danbi::compare {

struct Options {
    std::vector<std::string> schedulers;
    int rounds = 3;
    double seconds = 3;              // after which a run is cut, and not repeated
    std::vector<std::string> params; // the values of --param
    launch::CommandLine flags;       // further ones for the program
    launch::BuildOptions build;
    std::function<void(const std::string &scheduler)> on_first_run;
};

struct Outcome {
    Results results;
    int exit_status = 0; // 0 if any scheduler ran the graph, and otherwise that of the first
};

// Takes over standard input, diverts output files and throws as verify::verify does.
Outcome time_schedulers(graphs::Plan plan, const Options &options);

} // namespace danbi::compare
