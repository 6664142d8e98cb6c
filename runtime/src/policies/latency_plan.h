// Shares the latency of a graph with a clock among its queues, and works out how fast each of them flows.
#pragma once

#include "policies/graph_shape.h"

namespace danbi::runtime {

struct TimedKernel {
    bool operator==(const TimedKernel &) const = default;

    bool is_clock = false;
    bool is_started = false;  // The clock's init hook has run, so it has said what it will.
    bool cannot_wait = false; // It is a source that loses items while it has no room.
    bool has_rates = false;
    double pace = 0; // The clock passes this many items a second, or 0 if it has not said.
};

struct TimedQueue {
    double described = 0; // Its description gives this many items for each second of signal, or 0.
    bool is_cut = false;  // It leads from one process to another.
};

struct QueueTiming {
    enum class Kind {
        unlimited,
        paced,    // A clock fixes the rate, through kernels of fixed rates.
        measured, // The rate is an estimate, or 0, which the measured one corrects.
        at_least, // The measured rate may only raise it, since a source upstream cannot wait.
    };

    Kind kind = Kind::unlimited;
    double seconds = 0; // This is the queue's share of the latency.
    double rate = 0;    // This is in items a second of real time.

    // A measured queue that leads to a clock with a pace has the graph's fastest pace here, and others have
    // 0.
    double pace_ahead = 0;
};

// The shares along any path add up to at most three quarters of `latency`. The rest is left to the clocks.
std::vector<QueueTiming> plan_latency(const GraphShape &graph, const std::vector<TimedKernel> &kernels,
                                      const std::vector<TimedQueue> &queues, double latency);

// A kernel that skips items takes them at full speed for a moment. A queue that widened for that spurt would
// then take seconds to drain at the clock's pace. So the rate of one with a pace ahead has a ceiling, which
// rises only slowly. This gives the ceiling after `moved` items have passed in `elapsed` seconds.
double next_ceiling(const QueueTiming &timing, double ceiling, std::uint64_t moved, double elapsed);

// Gives the capacity for a queue that should hold `room` items, but must hold `needed` to end a deadlock.
std::uint64_t limited_capacity(const GraphShape::Edge &queue, double room, std::uint64_t needed);

} // namespace danbi::runtime
