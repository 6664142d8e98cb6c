// One queue: a reader's place in the ring of the output that feeds it.
//
// A queue is all that two kernels share. Each side changes its own state under its own lock, and shows
// the other side only these atomics. They are sequentially consistent, because sleeping rests on it: a
// waiter stores what it wants and then reads the position, a mover stores the position and then reads
// what is wanted, and one of the two must see the other (tests/models/sleep_wake.pml).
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

// A count of items since the start. It only rises, and 64 bits outlast any run.
class Position {
public:
    std::uint64_t load() const { return __atomic_load_n(&value_, __ATOMIC_SEQ_CST); }
    void store(std::uint64_t value) { __atomic_store_n(&value_, value, __ATOMIC_SEQ_CST); }
    std::uint64_t *address() { return &value_; } // for the inline commit, which is C

private:
    std::uint64_t value_ = 0;
};

// The position at which a waiting kernel wants to be told.
class Alarm {
public:
    void set(std::uint64_t position)
    {
        if (position < at_.load())
            at_.store(position);
    }

    // True once for each setting. A setting that this erases is made again by the kernel that is told.
    bool rings_at(std::uint64_t position) { return position >= at_.load() && at_.exchange(never) != never; }

private:
    std::atomic<std::uint64_t> at_{never};
};

struct Queue {
    std::uint64_t fill() const;
    double fill_ratio() const; // from 0 to 1
    std::uint64_t initial_count() const;
    std::uint64_t most_capacity() const;   // that the memory limit allows, on both ends' ranks
    void count_fused(std::uint64_t items); // by the reader
    std::string name() const { return from + " -> " + to; }

    // Fixed before the run.
    std::size_t index = 0;
    std::string from, to;
    Kernel *writer = nullptr;
    Kernel *reader = nullptr;
    OutputPort *output = nullptr;
    InputPort *input = nullptr;
    Ring *ring = nullptr;
    bool feedback = false;
    bool sized_by_runtime = false;   // the graph gave no capacity
    std::vector<char> initial;       // kept apart, since queues that share a ring may have different ones
    std::uint64_t start = 0;         // the position of the first initial item
    std::uint64_t first_in_ring = 0; // `start` if the ring holds the initial items too, or else its origin

    // Written by the reader, often.
    alignas(cache_line) Position read;
    std::atomic<std::uint64_t> fused_items{0};
    std::atomic<std::uint64_t> given_back{0}; // passed by `read`, but never used

    // Written by either side, seldom.
    alignas(cache_line) Alarm items_alarm;
    Alarm room_alarm;
    std::atomic<std::uint64_t> capacity{0};
    std::atomic<std::uint64_t> ample{never};       // items that keep the reader busy for a while
    std::atomic<std::uint64_t> largest_request{0}; // of a dynamic reader, for the writer to size the ring by
    std::atomic<std::uint64_t> end{never};         // no item will come at or after this position
    std::atomic<std::uint64_t> most_at_reader{never}; // on another rank, what its memory limit allows
    std::atomic<bool> closed{false};                  // the reader has ended
};

} // namespace danbi::runtime
