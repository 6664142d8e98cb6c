// Keeps a run's statistics, on the supervisor's thread. Counts are read from the queues and from the workers'
// own counters; where the time goes while a kernel is not at work is sampled, so kernels pay nothing for it.
#pragma once

#include "observe/kernel_state.h"
#include "base/stats.h"

#include <deque>

namespace danbi::runtime {

class Run;
class Worker;

class Sampler {
public:
    Sampler(const Run &run, const std::deque<Worker> &workers);

    // Books the time since the last sample to what each kernel is doing now.
    void sample(const KernelStates &states);

    // Takes no lock, so it works after a crash too.
    const Stats &collect();

private:
    void collect_work();
    void collect_breakdown();
    void collect_decisions();
    void collect_progress();

    const Run &run_;
    const std::deque<Worker> &workers_;
    Stats stats_;
    Nanos sampled_at_ = 0;
};

} // namespace danbi::runtime
