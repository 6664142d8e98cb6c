// What `danbi advise` and the editor say about a profiled run. All but its findings is prediction.
#pragma once

#include "app/services/advice/capacities.h"

#include <optional>

namespace danbi::advice {

struct Question {
    std::vector<int> workers{1, 2, 4, 8, 16, 32, 64, 128, 256};
    int sized_for = 1; // the number of workers that the capacities are for
    std::string scheduler = "danbi";
    Hardware hardware;
};

// Times of the whole run.
struct Forecast {
    int workers = 0;
    double seconds = 0, speedup = 0; // by simulation; the speedup is over one simulated worker
    double utilisation = 0, stall = 0;
    double stealing_seconds = 0;
    // The workers are shared out among the kernels, so these need at least one for each.
    std::optional<double> closed_seconds, open_seconds;
};

struct Advice {
    std::string bottleneck;
    std::string serial_kernel; // that caps the speedup; empty if all are parallel
    double most_speedup = 0;
    int useful_workers = 0; // past which more are wasted
    double one_worker_seconds = 0;
    std::vector<Forecast> forecasts;
    std::vector<Capacity> capacities;
    std::vector<std::string> sentences;

    // These are measured. `findings` puts both into words.
    runtime::Diagnosis diagnosis;
    runtime::CriticalPath critical_path;
    std::vector<std::string> findings;
};

// Says what held the profiled run back, what to try, and how long an item took.
std::vector<std::string> findings_of(const Workload &workload);

// Throws Error.
Advice advise(const Workload &workload, const Question &question);

std::string to_json(const Advice &advice, const Question &question);

} // namespace danbi::advice
