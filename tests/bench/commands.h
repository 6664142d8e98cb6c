// The command lines that benchmarks run, and a stopwatch around a whole command.
#pragma once

#include "tests/support/command.h"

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
    double seconds = 0; // from the start of the process to its end
    std::string output;
};

// Throws if the command fails.
Timed timed(const Words &command, const test::CommandOptions &options = {});

// Throws unless `holds`: a wrong result has no speed.
void check(bool holds, const std::string &fault);

} // namespace danbi::bench
