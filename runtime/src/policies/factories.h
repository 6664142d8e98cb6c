// Each factory makes the policies of one scheduler, one for each worker.
#pragma once

#include "policies/policy.h"

namespace danbi::runtime {

Policies make_danbi(GraphView &graph);
Policies make_qes_pss(GraphView &graph);
Policies make_qes(GraphView &graph);
Policies make_random_stealing(GraphView &graph);
Policies make_nearest_stealing(GraphView &graph);
Policies make_lifo_messages(GraphView &graph);
Policies make_fifo_messages(GraphView &graph);
Policies make_occupancy(GraphView &graph);
Policies make_static(GraphView &graph);

template <typename PolicyType, typename... Shared>
Policies one_for_each_worker(GraphView &graph, const Shared &...shared)
{
    Policies policies;
    for (WorkerId worker = 0; worker < graph.workers; ++worker)
        policies.push_back(std::make_unique<PolicyType>(graph, worker, shared...));
    return policies;
}

class Random {
public:
    explicit Random(WorkerId worker) : state_(worker + 1) {}

    // Returns a number in [0, 1), from the high bits of Knuth's linear congruential generator.
    double uniform()
    {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<double>(state_ >> 32) * 0x1p-32;
    }
    std::size_t below(std::size_t count)
    {
        return static_cast<std::size_t>(uniform() * static_cast<double>(count));
    }

private:
    std::uint64_t state_;
};

} // namespace danbi::runtime
