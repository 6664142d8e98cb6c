// Changes the gains of a random graph's live kernels at random, before its run and during it.
#pragma once

#include "tests/stress/recipe.h"

#include <random>

namespace danbi::test {

// Half of the seeds give no live kernel. The others also give a replay, as a person might have written it.
Retuning random_retuning(const Recipe &recipe, std::uint64_t seed);

// Reads a record with nothing of the runtime.
std::vector<GainChange> changes_in(const std::string &record);

class Knobs {
public:
    // A check takes a thread, so only some kernels have one.
    static bool has_check(std::size_t node) { return node % 3 == 1; }
    static bool is_refused(std::size_t node, std::int64_t gain) { return has_check(node) && gain % 8 == 5; }

    // The replay holds the gains of earlier runs. Drawing one again would blame this run for taking it.
    Knobs(std::uint64_t seed, const Retuning &retuning)
        : random_(seed + std::hash<std::string>()(retuning.replay)),
          retuning_(retuning),
          turns_left_(retuning.turns_knobs ? 40 : 0)
    {}

    // On the supervisor's thread, again and again.
    void turn(runtime::Engine &engine);

    std::string fault_in(const std::string &record) const;

private:
    std::mt19937_64 random_;
    const Retuning &retuning_;
    unsigned turns_left_;
    std::vector<std::int64_t> refused_; // These gains were part of a change that was refused.
};

} // namespace danbi::test
