// Keeps a run's statistics, on the supervisor's thread. Counts are read from the queues and from the workers'
// own counters. The time that a kernel spends waiting is sampled, so kernels pay nothing for measuring it.
#pragma once

#include "base/stats.h"
#include "observe/kernel_state.h"

#include <deque>

namespace danbi::runtime {

class Run;
class Worker;

class Sampler {
public:
    Sampler(const Run &run, const std::deque<Worker> &workers);

    // Adds the time since the last sample to what each kernel is doing now.
    void sample(const KernelStates &states);

    // Collecting takes no lock, so it also works after a kernel has crashed while holding one.
    const Stats &collect();

private:
    // A clock has passed so many items, which last so long at the paces that it had.
    struct SignalPassed {
        std::uint64_t items = 0;
        double seconds = 0;
    };

    void sample_queues(const KernelStates &states, const std::vector<unsigned> &at_work, double elapsed);
    void collect_work();
    void collect_breakdown();
    void collect_decisions();
    void collect_progress();
    void collect_real_time();

    const Run &run_;
    const std::deque<Worker> &workers_;
    Stats stats_;
    Nanos sampled_at_ = 0;
    std::vector<SignalPassed> passed_; // There is one for each kernel.
};

} // namespace danbi::runtime
