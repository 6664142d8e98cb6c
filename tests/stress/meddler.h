// Pauses, steps and breaks a run at random, as a restless user would, and checks the ledger at each pause.
#pragma once

#include "engine/engine.h"

#include <random>

namespace danbi::test {

class Meddler {
public:
    Meddler(std::uint64_t seed, unsigned pauses) : random_(seed), pauses_left_(pauses) {}

    // On the supervisor's thread, again and again.
    void meddle(runtime::Engine &engine);

    std::string fault; // the first

private:
    void check(runtime::Engine &engine, const runtime::PauseState &halt);
    void go_on(runtime::Engine &engine);
    runtime::Breakpoint random_breakpoint(const runtime::Run &run);

    std::mt19937_64 random_;
    unsigned pauses_left_;
};

} // namespace danbi::test
