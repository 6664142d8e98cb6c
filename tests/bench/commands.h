// The command lines that benchmarks run, and a stopwatch around a whole command.
#pragma once

#include "app/services/launch/run_stats.h"
#include "tests/support/command.h"

#include <array>

namespace danbi::bench {

using Words = std::vector<std::string>;

// `danbi run` with no setting but the workers. A relative `graph` starts at the checkout.
Words danbi_run(const std::filesystem::path &graph, int workers, const Words &params = {});

// A program that was built beside the benchmark.
std::string built_program(const std::string &name);

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

struct Timed {
    double seconds = 0;
    std::string output;
    launch::RunStats stats; // of timed_graph
};

// These throw if the command fails. The first times the whole process. The others leave its start out: a
// graph is timed from its first firing to its last, and a peer times itself and prints "seconds N" to
// standard error.
Timed timed(const Words &command, const test::CommandOptions &options = {});
Timed timed_graph(Words command);
Timed timed_peer(const Words &command, const test::CommandOptions &options = {});

// The first two CPUs that this process may use.
std::array<int, 2> two_cpus();

// For a peer that takes no number of threads.
Words on_two_cpus(Words command);

// "DANBI, 2 workers".
std::string danbi_with(int workers);

// Throws unless `holds`: a wrong result has no speed.
void check(bool holds, const std::string &fault);

} // namespace danbi::bench
