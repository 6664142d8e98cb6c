// What the peers share: reading their arguments, and timing themselves.
#pragma once

#include "tests/bench/graphs/pipeline/work.h"

#include <chrono>
#include <cstdio>
#include <string>

// Prints "seconds N" to standard error.
template <typename Work>
void timed(Work work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::fprintf(stderr, "seconds %.9f\n", time.count());
}

// From the arguments ROUNDS and SKEWED.
inline workload workload_from(char **arguments)
{
    return {std::stoll(arguments[0]), std::stoi(arguments[1]) != 0, false};
}
