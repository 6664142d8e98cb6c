// One queue: a reader's place in the ring of the output that feeds it.
//
// A queue is all that two units share. Each side changes its own state under its own lock, and shows the
// other side only these atomics. They are sequentially consistent, so that no wake-up is lost: a waiter sets
// an alarm and then reads the position, a mover stores the position and then reads the alarm, and one of the
// two must see the other (tests/models/sleep_wake.pml). An inline commit only releases, and reads no alarm;
// Port::take_back later repeats its store and does.
#pragma once

#include "base/waiting.h"

#include <string>
#include <vector>

namespace danbi::runtime {

class InputPort;
class Kernel;
class OutputPort;
class Ring;

constexpr std::uint64_t never = UINT64_MAX;

// A position counts items since the start. It only rises, and 64 bits outlast any run.
class Position {
public:
    std::uint64_t load() const { return __atomic_load_n(&value_, __ATOMIC_SEQ_CST); }
    void store(std::uint64_t value) { __atomic_store_n(&value_, value, __ATOMIC_SEQ_CST); }
    std::uint64_t *address() { return &value_; } // The inline commit, which is C, stores through this.

private:
    std::uint64_t value_ = 0;
};

// An alarm holds the position at which a waiting kernel wants to be woken.
class Alarm {
public:
    void set(std::uint64_t position)
    {
        if (position < at_.load())
            at_.store(position);
    }

    // Returns true once for each setting. If this erases a newer setting, the woken kernel makes that again.
    bool rings_at(std::uint64_t position) { return position >= at_.load() && at_.exchange(never) != never; }

private:
    std::atomic<std::uint64_t> at_{never};
};

struct Queue {
    std::uint64_t fill() const;
    double fill_ratio() const;
    std::uint64_t initial_count() const;
    std::uint64_t most_capacity() const; // The memory limits at both ends allow this much.
    bool is_limited() const { return capacity.load() < full_capacity.load(); }
    void count_fused(std::uint64_t items);
    std::string name() const { return from + " -> " + to; }

    // These are fixed before the run.
    std::size_t index = 0;
    std::string from, to;
    Kernel *writer = nullptr;
    Kernel *reader = nullptr;
    OutputPort *output = nullptr;
    InputPort *input = nullptr;
    Ring *ring = nullptr;
    bool feedback = false;
    bool sized_by_runtime = false; // The graph gave no capacity.
    std::vector<char> initial;     // Queues that share a ring may have different initial items.
    std::uint64_t start = 0;       // The first initial item has this position.
    // This is `start` if the ring holds the initial items, and else its origin.
    std::uint64_t first_in_ring = 0;

    // Only the reader writes these, and often. `fused_items` is a statistic, so it is relaxed.
    alignas(cache_line) Position read;
    std::atomic<std::uint64_t> fused_items{0};
    std::atomic<std::uint64_t> given_back{0}; // `read` has passed these items, but no firing used them.

    // Either side writes these, but seldom.
    alignas(cache_line) Alarm items_alarm;
    Alarm room_alarm;
    std::atomic<std::uint64_t> capacity{0}; // This is the lesser of the next two.
    // The ring has memory for the full capacity, which never falls. A graph with a clock limits it.
    std::atomic<std::uint64_t> full_capacity{0}, limit{never};
    std::atomic<std::uint64_t> needed{0}; // A deadlock has shown that no limit may be lower.
    // This many items keep the reader busy for a while. It is a hint, so it is relaxed.
    std::atomic<std::uint64_t> ample{never};
    // The writer sizes the ring by the reader's largest request.
    std::atomic<std::uint64_t> largest_request{0};
    std::atomic<std::uint64_t> end{never}; // No item will come at or after this position.
    // A reader in another process has memory for this many items.
    std::atomic<std::uint64_t> most_at_reader{never};
    std::atomic<bool> closed{false}; // The reader has ended.
};

} // namespace danbi::runtime
