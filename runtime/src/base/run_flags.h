// The flags of a run, for the --help of `danbi run` and of every program. host/options.cpp parses them.
#pragma once

namespace danbi::runtime {

inline constexpr double default_latency = 0.05; // This is in seconds.

struct RunFlag {
    const char *name, *value, *help; // A switch has an empty `value`.
    bool is_passed_on = true;        // `danbi run` and `danbi debug` leave this flag to the program.
};

inline constexpr RunFlag run_flags[]{
    {"--param", "NAME=VALUE", "Override one of the graph's parameters", false},
    {"--input", "PORT=FILE", "Tie one of the graph's own inputs to a file, or to -", false},
    {"--output", "PORT=FILE", "Tie one of its own outputs to a file, or to -", false},
    {"--workers", "N", "Worker threads; by default, one for each usable core"},
    {"--scheduler", "NAME", "How workers choose the next kernel"},
    {"--strict", "", "Report a deadlock instead of growing a queue"},
    {"--memory-limit", "SIZE", "For all queues together, such as 64M"},
    {"--latency", "SECONDS", "How much signal the queues of a graph with a clock hold"},
    {"--stats", "FILE", "Write the run's statistics as JSON"},
    {"--trace", "FILE", "Write every call as a trace that Perfetto opens"},
    {"--record-changes", "FILE", "Write where each change of a live parameter took effect"},
    {"--replay-changes", "FILE", "Make the changes in such a file, at the same positions"},
    {"--listen", "SOCKET", "Let the editor or `danbi debug` attach at this path"},
    {"--paused", "", "Wait for a viewer before the first firing"},
    {"--debug", "", "For a debugger: unoptimised, unfused, and one firing a call", false},
    {"--ranks", "N", "Run as N processes, which mpirun starts", false},
    {"--hostfile", "FILE", "With --ranks, the machines, as mpirun takes them", false},
    {"--profile", "FILE", "With --ranks, place kernels by this --stats file", false},
    {"--quiet", "", "Print only warnings and errors", false},
};

} // namespace danbi::runtime
