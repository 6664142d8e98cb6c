// Two recorded runs side by side. Kernels are matched by name and queues by their ends.
#pragma once

#include "app/services/history/recorded_run.h"

namespace danbi::history {

// A side is missing if only the other run has it.
template <typename Value>
struct Pair {
    std::string name;
    std::optional<Value> before, after;
};

struct Comparison {
    // Only what differs: "graph", "workers", "scheduler", "flags", "param NAME", the machine's fields, and
    // "file NAME" and "source NAME", whose sides are checksums.
    std::vector<Pair<std::string>> settings;
    std::vector<Pair<launch::KernelStats>> kernels; // in the later run's order, then those that it lacks
    std::vector<Pair<launch::QueueStats>> queues;   // named "FROM -> TO"
    std::vector<std::string> caveats;               // Each sentence names a run whose times may mislead.
};

// Older runs count a kernel's wait for a core as its work.
bool tells_cpu_time(const RecordedRun &run);

Comparison compare(const RecordedRun &before, const RecordedRun &after);

} // namespace danbi::history
