// Keeps the queues of a graph with a clock within its latency, by limiting their capacities. Their memory
// stays as it is, so a limit may rise and fall while the graph runs. Only the supervisor calls this.
#pragma once

#include "execution/run.h"
#include "observe/kernel_state.h"
#include "policies/latency_plan.h"

namespace danbi::runtime {

class LatencyKeeper {
public:
    // Until the clocks have started, the queues hold next to nothing.
    explicit LatencyKeeper(Run &run);

    // Plans again if a clock has news, or if `has_settled` says that more kernels or streams are settled.
    void follow_clocks(bool has_settled);

    // Follows the rates that have to be measured. Returns whether a limit has risen much, and may go on
    // rising.
    bool tick(const KernelStates &states);

private:
    struct Flow {
        QueueTiming timing;
        std::uint64_t read = 0; // The reader stood here at the last tick.
        double average = 0;     // This is the measured rate.
        double rate = 0;        // The limit follows this one.
        double ceiling = 0;     // On the way to a clock with a pace, the rate stays below this.
    };

    TimedKernel facts_of(const Kernel &kernel) const;
    void plan();
    bool apply(Queue &queue);
    void relieve_outer_loops(const KernelStates &states);

    Run &run_;
    std::vector<const Kernel *> clocks_;
    std::vector<TimedKernel> planned_for_;
    std::vector<Flow> flows_;
    Nanos ticked_at_ = 0, moved_at_ = 0; // These are on the run's own clock, which leaves pauses out.
    Nanos patience_ = second;            // A graph may stand still this long before a limit is suspected.
};

} // namespace danbi::runtime
