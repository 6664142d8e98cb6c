// One watched run of the program, and what it leaves behind.
#pragma once

#include "app/services/launch/children.h"
#include "app/services/launch/run_stats.h"

namespace danbi::verify {

class InputReplay;

struct Limits {
    double seconds = 10;
    std::uint64_t bytes = 0; // of each output; with none, the run is only timed
};

struct Recording {
    std::filesystem::path folder;
    int workers = 0;
    int exit_status = 0;
    std::string errors; // the end of its standard error
    // If it was cut, as they were just before: what a kernel pushes once it is cancelled proves nothing.
    launch::RunStats stats;
    bool was_cut = false;

    bool finished() const { return exit_status == 0 && !was_cut; }
    bool failed() const { return exit_status != 0 && !was_cut; }
};

// Thrown once `interrupts` is readable. The run is gone by then.
struct Interrupted {};

// Cuts the run at the time limit, or once every queue has passed what is kept of it. It is cancelled, not
// stopped: a graph that drains would give results of inputs that differ in length. With 0 `workers`, the
// command says how many.
Recording record(launch::CommandLine command, int workers, const std::filesystem::path &folder,
                 const Limits &limits, InputReplay &input, int interrupts);

} // namespace danbi::verify
