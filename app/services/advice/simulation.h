// Replays a profiled run's costs through the runtime's own policies, on any number of virtual workers.
#pragma once

#include "app/services/advice/workload.h"
#include "app/services/launch/protocol.h"

namespace danbi::advice {

constexpr int most_workers = 256;

// The machine that is simulated. Its cores are as fast as the one that was profiled.
struct Hardware {
    double line_nanoseconds = 80;     // for a cache line to move between cores
    double message_nanoseconds = 160; // in shared memory, a line there and a line back
    bool interrupts = false;          // a message reaches a worker in the middle of a call
};

struct Trial {
    int workers = 1;
    std::string scheduler = "danbi";
    Hardware hardware;
    bool keeps_timeline = false;
};

struct Prediction {
    double seconds = 0;
    double share = 1; // of a long run, only a part is simulated

    // Of that part, as a run would send them: a Hello, with `keeps_timeline` Samples and Calls, and an End.
    std::vector<launch::Message> messages;
    const launch::RunStats &stats() const { return std::get<launch::End>(messages.back()).stats; }
};

// Throws Error if there is no such scheduler, or if it refuses the graph.
Prediction simulate(const Workload &workload, const Trial &trial);

std::vector<std::string> scheduler_names(); // the default first

} // namespace danbi::advice
