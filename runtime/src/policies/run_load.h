// The figures by which a span of a run is judged. Each time is given as a share of the span's length.
#pragma once

#include "base/stats.h"
#include "policies/run_graph.h"

namespace danbi::runtime {

// A cycle, as it goes round through one of its feedback queues.
struct LoopLoad {
    std::size_t feedback = 0;
    RunGraph::Path queues; // The feedback queue is the last.
    std::size_t slowest = 0;
    double load = 0;  // This is the mean number of workers in the kernels on the way.
    double alive = 0; // For this share of the time, the cycle waited for no kernel outside it.
    double items = 0;
    bool is_exact = false; // The items are the initial ones.
};

class RunLoad {
public:
    RunLoad(const RunGraph &graph, const Stats &span);

    double share(double seconds) const { return seconds / span.seconds; }
    double load(std::size_t kernel) const { return share(span.kernels[kernel].work_seconds); }
    double work_share(std::size_t kernel) const;

    // This is the load less the sleep of a blocking kernel or a clock, which is meant to sleep.
    double effort(std::size_t kernel) const;
    // This is the time for which a sequential kernel had something to do.
    double saturation(std::size_t kernel) const;
    double outside_wait(std::size_t kernel) const;
    double input_wait(std::size_t kernel) const;
    double input_fill(std::size_t kernel) const;
    double mean_items(std::size_t queue) const;

    // A span as busy as this one could be shortened to this share of its length, and no further.
    double needed() const;

    // Return the kernel or the queue with the highest score.
    std::size_t top_kernel(const std::function<double(std::size_t)> &score) const;
    std::optional<std::size_t> top_queue(const std::function<double(std::size_t)> &score) const;

    const RunGraph &graph;
    const Stats &span;
    const int workers;
    double busy_workers = 0, overhead_workers = 0, all_work_seconds = 0;
    std::size_t busiest = 0;
    std::optional<LoopLoad> loop; // This is the one that rests least.

private:
    void find_loop();
    LoopLoad loop_through(std::size_t feedback) const;
};

} // namespace danbi::runtime
