// A running graph as the policies see it. The shape is that of the moment when the view was made.
#pragma once

#include "execution/run.h"
#include "policies/policy.h"

namespace danbi::runtime {

class Worker;

class LiveView final : public GraphView {
public:
    LiveView(const Run &run, std::deque<Worker> &threads);

    std::uint64_t items(QueueId queue) const override;
    std::uint64_t capacity(QueueId queue) const override { return run_.queues[queue].capacity.load(); }
    double fill(QueueId queue) const override;
    bool has_ended(KernelId kernel) const override;
    void notify(WorkerId worker) override;
    std::size_t distance(WorkerId from, WorkerId to) const override;

private:
    const Run &run_;
    std::deque<Worker> &threads_;
};

} // namespace danbi::runtime
