// What is worked out for a kernel once its inputs are described, and how its outputs come to be described.
#pragma once

#include "base/stream_facts.h"

#include <danbi/description.h>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace danbi::runtime {

struct Settlement {
    // A kernel is skipped if the run ends before its inputs are described. None of its code then runs.
    enum class State { waiting, settled, skipped };

    struct Input {
        danbi_signal signal{};
        std::vector<streams::Deal> deals;
        std::uint64_t pad_before = 0, pad_after = 0;
    };

    State state = State::waiting;
    std::vector<Input> inputs;
    std::vector<danbi_signal> outputs;
    std::vector<std::vector<streams::Deal>> output_deals;
    bool takes_after_input = false; // An output is `like` an input, and none states a sample rate of its own.
    std::optional<std::uint64_t> firings;
    std::vector<std::string> warnings;
    std::optional<std::string> fault;
};

// A description that one thread gives and others wait for. It leaves `pending` once, and `signal` is written
// before that.
struct AwaitedSignal {
    enum class State : std::uint8_t {
        pending,
        given_in_init,
        given,
        withheld,  // The kernel has pushed or ended without giving one.
        abandoned, // The run was stopped or cancelled first.
    };

    bool is_pending() const { return state.load() == State::pending; }
    bool is_given() const { return state.load() == State::given || state.load() == State::given_in_init; }

    // Returns false if it was no longer pending.
    bool conclude(State conclusion)
    {
        State expected = State::pending;
        return state.compare_exchange_strong(expected, conclusion);
    }

    danbi_signal signal{};
    std::atomic<State> state{State::pending};
};

inline bool is_valid(const danbi_signal &signal)
{
    return std::isfinite(signal.sample_rate) && signal.sample_rate >= 0 &&
           std::isfinite(signal.centre_frequency);
}

// This is 0 if the sample rate is unknown.
inline double items_a_second(const danbi_signal &signal)
{
    return signal.sample_rate * static_cast<double>(signal.channels > 0 ? signal.channels : 1);
}

inline bool says_anything(const danbi_signal &signal)
{
    return signal.sample_rate > 0 || signal.channels > 0 || signal.has_centre || signal.width > 0 ||
           signal.height > 0;
}

} // namespace danbi::runtime
