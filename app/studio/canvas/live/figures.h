// Turns a run's ever-growing counters into the rates and shares that people read.
#pragma once

#include "app/services/launch/run_stats.h"
#include "runtime/src/base/stream_facts.h"

#include <span>

namespace danbi::studio {

struct KernelFigures {
    std::string name;
    bool parallel = false;
    bool ended = false;
    bool standing_by = false;      // nothing has read its items yet, as with a stand-in; its shares are all 0
    std::uint64_t firings = 0;     // since the run began
    double seconds_per_firing = 0; // since the run began, less any wait for a core
    double workers = 0;            // the mean number of workers in its code
    double work_share = 0;         // of all kernels' work
    // Shares of its time. They add up to 1, or are all 0 once it has ended.
    double working = 0;
    double input_empty = 0;
    double output_full = 0;
    double ticket_wait = 0;
    double worker_wait = 0; // it could have fired, but every worker was busy

    std::uint64_t dropped = 0, filled = 0; // items since the run began

    std::vector<int> ranks;  // none in a run of one process, and several only for a subgraph
    double spread_share = 0; // of its firings, those that other ranks made

    // The share of its time in which it had work but was held up.
    double stall() const { return output_full + ticket_wait; }
    double work_seconds() const { return seconds_per_firing * double(firings); }
};

struct QueueFigures {
    std::string from; // "KERNEL.PORT"
    std::string to;
    std::uint64_t capacity = 0;
    std::uint64_t pushed = 0;
    std::uint64_t left = 0;
    double fill = 0; // the mean, from 0 to 1
    double items_per_second = 0;
    double bytes_per_second = 0;
    bool fused = false;                  // most items never entered the ring
    bool standing_by = false;            // its items wait for a reader that does not need them yet
    std::optional<double> baseline_rate; // the items per second of a run that this one is compared with
    bool cut = false;                    // its ends are on different ranks
    streams::Stream stream;
};

struct RunFigures {
    int workers = 0;
    std::vector<KernelFigures> kernels;
    std::vector<QueueFigures> queues;
    bool has_clock = false;
    std::optional<double> real_time_share; // since the run began, once that is long enough to judge
};

// The means between two samples of one run. With an empty `before`, the means of the whole run.
RunFigures measure(const launch::RunStats &before, const launch::RunStats &after);

// The kernels of a subgraph as one: counts are summed, and shares of time are those of the busiest.
KernelFigures sum_figures(std::span<const KernelFigures *const> kernels);

// The kernel of "KERNEL.PORT".
std::string_view kernel_of(std::string_view port);

} // namespace danbi::studio
