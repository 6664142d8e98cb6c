// The dynamic scheduler of Zhang, Li, Rabbah and Amarasinghe, section 6.3: the kernel whose queues allow the
// most firings gets a bounded allotment of them.
#include "policies/families.h"

#include <algorithm>
#include <atomic>

namespace danbi::runtime {

namespace {

using Attendance =
    std::shared_ptr<std::vector<std::atomic<unsigned>>>; // workers that have chosen each kernel

class OccupancyPolicy final : public Policy {
public:
    OccupancyPolicy(GraphView &graph, WorkerId, Attendance attendance)
        : graph_(graph), attendance_(std::move(attendance))
    {}

    Choice next(const Pause &pause) override
    {
        if (pause.reason == Pause::Reason::refused)
            refused_.push_back(pause.kernel);
        else
            refused_.clear();
        firings_left_ -= std::min(firings_left_, pause.firings);
        time_left_ -= pause.work;
        if (pause.reason != Pause::Reason::fired || firings_left_ == 0 || time_left_ <= 0)
            allot(refused_.size() < most_refusals ? best_kernel() : nobody);
        return {.kernel = in_hand_, .most_firings = firings_left_};
    }

private:
    static constexpr Nanos longest_allotment = millisecond;
    static constexpr double much_better = 2;
    static constexpr std::size_t most_refusals = 4; // each costs a look at every queue

    std::uint64_t runnable_firings(KernelId kernel) const
    {
        std::uint64_t firings = UINT64_MAX;
        for (const QueueId queue : graph_.kernels[kernel].inputs) {
            const GraphView::Edge &edge = graph_.queues[queue];
            const std::uint64_t items = graph_.items(queue);
            firings = std::min(firings, items < edge.peek ? 0 : (items - edge.peek) / edge.pop + 1);
        }
        for (const QueueId queue : graph_.kernels[kernel].outputs) {
            const std::uint64_t capacity = graph_.capacity(queue);
            const std::uint64_t room = capacity - std::min(capacity, graph_.items(queue));
            firings = std::min(firings, room / graph_.queues[queue].push);
        }
        return firings;
    }

    KernelId best_kernel() const
    {
        KernelId best = nobody;
        double best_score = 0;
        for (KernelId kernel = 0; kernel < graph_.kernels.size(); ++kernel) {
            const GraphView::Node &node = graph_.kernels[kernel];
            const unsigned others = (*attendance_)[kernel].load() - (kernel == in_hand_ ? 1 : 0);
            if (node.blocking || graph_.has_ended(kernel) || (others > 0 && !node.parallel) ||
                std::ranges::count(refused_, kernel) > 0)
                continue;
            graph_.charge(GraphView::Traffic::cache_line);
            const double favour = (kernel == in_hand_ ? much_better : 1) / (1 + (much_better - 1) * others);
            const double score = static_cast<double>(runnable_firings(kernel)) * favour;
            if (score > best_score) {
                best = kernel;
                best_score = score;
            }
        }
        return best;
    }

    void allot(KernelId kernel)
    {
        if (in_hand_ != nobody)
            --(*attendance_)[in_hand_];
        in_hand_ = kernel;
        if (kernel == nobody) {
            firings_left_ = 0;
            return;
        }
        ++(*attendance_)[kernel];
        firings_left_ = std::max<std::uint64_t>(runnable_firings(kernel), 1);
        time_left_ = longest_allotment;
    }

    GraphView &graph_;
    Attendance attendance_;
    KernelId in_hand_ = nobody;
    std::uint64_t firings_left_ = 0;
    Nanos time_left_ = 0;
    std::vector<KernelId> refused_; // since the last task
};

} // namespace

Policies make_occupancy(GraphView &graph)
{
    return one_for_each_worker<OccupancyPolicy>(
        graph, std::make_shared<std::vector<std::atomic<unsigned>>>(graph.kernels.size()));
}

} // namespace danbi::runtime
