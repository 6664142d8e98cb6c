// The dynamic scheduler of Zhang, Li, Rabbah and Amarasinghe, section 6.3: the kernel whose queues allow the
// most firings gets a bounded allotment of them.
#include "policies/factories.h"

#include <algorithm>
#include <atomic>

namespace danbi::runtime {

namespace {

// For each kernel, this counts the workers that have chosen it.
using WorkerCounts = std::shared_ptr<std::vector<std::atomic<unsigned>>>;

class OccupancyPolicy final : public Policy {
public:
    OccupancyPolicy(GraphView &graph, WorkerId, WorkerCounts worker_counts)
        : graph_(graph), worker_counts_(std::move(worker_counts))
    {}

    Choice next(const Outcome &last) override
    {
        if (last.reason == Outcome::Reason::refused)
            refused_.push_back(last.kernel);
        else
            refused_.clear();
        firings_left_ -= std::min(firings_left_, last.firings);
        time_left_ -= last.work;
        if (last.reason != Outcome::Reason::fired || firings_left_ == 0 || time_left_ <= 0)
            allot(refused_.size() < most_refusals ? best_kernel() : no_kernel);
        return {.kernel = current_, .most_firings = firings_left_};
    }

private:
    static constexpr Nanos longest_allotment = millisecond;
    static constexpr double much_better = 2;
    static constexpr std::size_t most_refusals = 4; // Each refusal costs a look at every queue.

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
        KernelId best = no_kernel;
        double best_score = 0;
        for (KernelId kernel = 0; kernel < graph_.kernels.size(); ++kernel) {
            const GraphView::Node &node = graph_.kernels[kernel];
            const unsigned others = (*worker_counts_)[kernel].load() - (kernel == current_ ? 1 : 0);
            if (node.blocking || graph_.has_ended(kernel) || (others > 0 && !node.parallel) ||
                std::ranges::count(refused_, kernel) > 0)
                continue;
            graph_.charge(GraphView::Traffic::cache_line);
            const double favour = (kernel == current_ ? much_better : 1) / (1 + (much_better - 1) * others);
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
        if (current_ != no_kernel)
            --(*worker_counts_)[current_];
        current_ = kernel;
        if (kernel == no_kernel) {
            firings_left_ = 0;
            return;
        }
        ++(*worker_counts_)[kernel];
        firings_left_ = std::max<std::uint64_t>(runnable_firings(kernel), 1);
        time_left_ = longest_allotment;
    }

    GraphView &graph_;
    WorkerCounts worker_counts_;
    KernelId current_ = no_kernel;
    std::uint64_t firings_left_ = 0;
    Nanos time_left_ = 0;
    std::vector<KernelId> refused_; // These kernels could not fire since the last task.
};

} // namespace

Policies make_occupancy(GraphView &graph)
{
    return one_for_each_worker<OccupancyPolicy>(
        graph, std::make_shared<std::vector<std::atomic<unsigned>>>(graph.kernels.size()));
}

} // namespace danbi::runtime
