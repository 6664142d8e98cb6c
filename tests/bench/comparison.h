// Measures contenders side by side and prints how they stand against a goal.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace danbi::bench {

struct Contender {
    std::string name;
    // Runs once and returns the cost, of which less is better. Throws if the output is wrong.
    std::function<double()> measure;
};

struct Comparison {
    std::string title;
    std::string unit;
    std::vector<Contender> contenders; // ours first
    std::optional<double> speedup;     // the goal: at least this many times as fast as the second
    std::optional<double> limit;       // the goal: a cost below this
};

// Runs each contender once to warm it up, then all in turn seven times, so that a change in the machine's
// load falls on all alike. Prints each median and range. Returns whether the goal was met.
bool compare(const Comparison &comparison);

// Tries a peer at several settings, and returns the best.
Contender fastest(const std::vector<Contender> &settings);

// Prints whether a goal was met, and returns that.
bool report_goal(const std::string &goal, bool met);

} // namespace danbi::bench
