// Measures contenders side by side.
#pragma once

#include "tests/bench/goals.h"

#include <cstdint>
#include <functional>

namespace danbi::bench {

struct Effort {
    int rounds = 7;
    bool is_quick = false;   // shorter runs, smaller files, and peers' settings tried once
    int playing_seconds = 0; // A round of `radio` lasts this long, unless it is 0.
};

Effort &effort();

struct Contender {
    std::string name;
    // Runs once and returns the cost, of which less is better. Throws if the output is wrong.
    std::function<double()> measure;
};

// Runs the contenders in turn, again and again, so that a change in the machine's load falls on all
// alike. Prints each one's median and range, and returns the medians.
std::vector<double> compare(const std::string &title, const std::string &unit,
                            const std::vector<Contender> &contenders, int rounds = effort().rounds);

// Work of any size. A fast contender is given more of it than a slow one, so that all run about as long.
struct Job {
    std::string name;
    // Returns the seconds that so many items took. Throws if the output is wrong.
    std::function<double(std::uint64_t items)> run;
};

inline constexpr double usual_seconds = 0.3;

// How many items `job` does in about `seconds`, or less if the effort is quick.
std::uint64_t items_for(const Job &job, double seconds = usual_seconds);

// The cost is in ns an item.
Contender per_item(const Job &job, std::uint64_t items);
Contender per_item(const Job &job);

// Tries a peer at several settings, and returns the best. The last one should be a reasonable one.
Job fastest(const std::vector<Job> &settings);

// The goal that every graph has. `graph` may be empty if the benchmark has only one.
void goal_of_second_worker(double cost_at_one, double cost_at_two, const std::string &graph = {});

} // namespace danbi::bench
