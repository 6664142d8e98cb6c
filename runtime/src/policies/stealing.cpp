// Work stealing ignores the graph. A task is a kernel that may be able to fire. A worker takes its own
// newest, or else another's oldest.
#include "policies/chase_lev_deque.h"
#include "policies/factories.h"

#include <algorithm>
#include <deque>

namespace danbi::runtime {

namespace {

struct Tasks {
    explicit Tasks(std::size_t kernels) : deque(kernels), listed(kernels) {}

    KernelId unlist(KernelId kernel)
    {
        if (kernel != no_kernel)
            listed[kernel].store(false);
        return kernel;
    }

    ChaseLevDeque deque;
    std::vector<std::atomic<bool>> listed;
};

using AllTasks = std::shared_ptr<std::deque<Tasks>>;

class StealingPolicy final : public Policy {
public:
    StealingPolicy(GraphView &graph, WorkerId self, AllTasks all, bool nearest_first)
        : graph_(graph),
          all_(std::move(all)),
          own_((*all_)[self]),
          nearest_first_(nearest_first),
          random_(self)
    {
        for (WorkerId step = 1; step < graph.workers; ++step)
            victims_.push_back((self + step) % graph.workers);
        if (nearest_first)
            std::ranges::stable_sort(victims_, {},
                                     [&](WorkerId other) { return graph.distance(self, other); });
    }

    void offer(std::span<const KernelId> kernels) override
    {
        for (const KernelId kernel : kernels)
            if (!own_.listed[kernel].exchange(true))
                own_.deque.push(kernel);
    }

    Choice next(const Outcome &) override
    {
        if (const KernelId kernel = own_.unlist(own_.deque.pop()); kernel != no_kernel)
            return {kernel};
        for (const WorkerId nearest : victims_) {
            Tasks &victim = (*all_)[nearest_first_ ? nearest : victims_[random_.below(victims_.size())]];
            graph_.charge(GraphView::Traffic::cache_line);
            if (const KernelId kernel = victim.unlist(victim.deque.steal()); kernel != no_kernel)
                return {kernel, Rule::steal};
        }
        return {};
    }

private:
    GraphView &graph_;
    AllTasks all_;
    Tasks &own_;
    std::vector<WorkerId> victims_;
    bool nearest_first_;
    Random random_;
};

Policies make_stealing(GraphView &graph, bool nearest_first)
{
    const auto all = std::make_shared<std::deque<Tasks>>();
    for (WorkerId worker = 0; worker < graph.workers; ++worker)
        all->emplace_back(graph.kernels.size());
    return one_for_each_worker<StealingPolicy>(graph, all, nearest_first);
}

} // namespace

Policies make_random_stealing(GraphView &graph)
{
    return make_stealing(graph, false);
}

Policies make_nearest_stealing(GraphView &graph)
{
    return make_stealing(graph, true);
}

} // namespace danbi::runtime
