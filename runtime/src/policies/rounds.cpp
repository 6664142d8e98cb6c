// The static scheduler of Zhang, Li, Rabbah and Amarasinghe, section 6.2. Every worker goes through its
// part of a round and waits at a barrier. A kernel whose items are not there yet is left for the next round,
// which pipelines the graph.
#include "base/waiting.h"
#include "policies/factories.h"
#include "policies/partition.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace danbi::runtime {

namespace {

struct Progress {
    std::uint64_t firings = 0;
    Nanos work = 0;
};

// The barrier, and the plan that changes only while all workers stand at it.
class Rounds {
public:
    explicit Rounds(GraphView &graph)
        : graph_(graph),
          steady_(graph),
          costs_(graph.kernels.size()),
          progress_(graph.kernels.size()),
          quotas_(graph.workers)
    {
        for (const KernelId kernel : steady_.order)
            if (!graph.kernels[kernel].blocking)
                quotas_[0].push_back(
                    {kernel, graph.kernels[kernel].dynamic ? UINT64_MAX : steady_.priming[kernel]});
    }

    std::uint64_t number() const { return number_.load(); }
    bool is_dormant() const { return is_dormant_.load(); }
    const std::vector<Quota> &quotas(WorkerId worker) const { return quotas_[worker]; }

    // `progress` has an entry for each of the worker's quotas.
    void arrive(WorkerId worker, std::span<const Progress> progress, bool has_worked)
    {
        graph_.charge(GraphView::Traffic::cache_line);
        const LockGuard hold(lock_);
        for (std::size_t i = 0; i < progress.size(); ++i) {
            Progress &sum = progress_[quotas_[worker][i].kernel];
            sum = {sum.firings + progress[i].firings, sum.work + progress[i].work};
        }
        anyone_has_worked_ = anyone_has_worked_ || has_worked;
        if (++arrived_ < graph_.workers)
            return;
        // After a round in which nothing could fire, the workers may sleep.
        is_dormant_.store(!anyone_has_worked_);
        anyone_has_worked_ ? begin_next() : notify_all();
    }

    void revive()
    {
        const LockGuard hold(lock_);
        if (is_dormant_.exchange(false))
            begin_next();
    }

private:
    static constexpr std::uint64_t rounds_between_plans = 16;

    void begin_next()
    {
        arrived_ = 0;
        anyone_has_worked_ = false;
        // The first rounds are short, since nothing has been measured yet.
        if (++rounds_measured_ == rounds_between_plans || number() < rounds_between_plans) {
            take_costs();
            const std::uint64_t most = graph_.workers << std::min<std::uint64_t>(2 * number(), 40);
            quotas_ = partition(graph_, steady_, costs_, most);
        }
        ++number_;
        notify_all();
    }

    void take_costs()
    {
        const auto rounds = static_cast<double>(std::exchange(rounds_measured_, 0));
        for (KernelId kernel = 0; kernel < costs_.size(); ++kernel) {
            const auto [firings, work] = std::exchange(progress_[kernel], {});
            const auto time = static_cast<double>(work);
            costs_[kernel] = {firings > 0 ? time / static_cast<double>(firings) : 0, time / rounds};
        }
    }

    void notify_all()
    {
        for (WorkerId worker = 0; worker < graph_.workers; ++worker)
            graph_.notify(worker);
    }

    GraphView &graph_;
    const SteadyState steady_;
    Lock lock_;
    std::vector<MeasuredCost> costs_;
    std::vector<Progress> progress_;
    Partition quotas_;
    std::uint64_t rounds_measured_ = 0;
    std::size_t arrived_ = 0;
    bool anyone_has_worked_ = false;
    std::atomic<std::uint64_t> number_{0};
    std::atomic<bool> is_dormant_{false};
};

class StaticPolicy final : public Policy {
public:
    StaticPolicy(GraphView &, WorkerId self, std::shared_ptr<Rounds> rounds)
        : self_(self), rounds_(std::move(rounds))
    {}

    Choice next(const Outcome &last) override
    {
        if (round_ != no_round && !has_arrived_)
            note(last);
        else if (last.follows_task() && rounds_->is_dormant())
            rounds_->revive();

        if (round_ != rounds_->number())
            join_round();
        if (has_arrived_)
            return {.waits = !rounds_->is_dormant()};

        const std::vector<Quota> &quotas = rounds_->quotas(self_);
        while (position_ < quotas.size() && is_done(quotas[position_], progress_[position_]))
            ++position_;
        if (position_ < quotas.size())
            return {.kernel = quotas[position_].kernel,
                    .most_firings = quotas[position_].firings - progress_[position_].firings};
        has_arrived_ = true;
        rounds_->arrive(self_, progress_, has_worked_);
        return {.waits = true}; // The last worker to arrive notifies itself too.
    }

private:
    static constexpr std::uint64_t no_round = UINT64_MAX;

    static bool is_done(const Quota &quota, const Progress &done)
    {
        return quota.firings == UINT64_MAX ? done.work > 2 * shortest_round : done.firings >= quota.firings;
    }

    void note(const Outcome &last)
    {
        if (last.follows_task()) {
            has_worked_ = true;
            progress_[position_].firings += last.firings;
            progress_[position_].work += last.work;
        } else if (last.reason == Outcome::Reason::refused) {
            ++position_;
        }
    }

    void join_round()
    {
        round_ = rounds_->number();
        progress_.assign(rounds_->quotas(self_).size(), {});
        position_ = 0;
        has_arrived_ = has_worked_ = false;
    }

    WorkerId self_;
    std::shared_ptr<Rounds> rounds_;
    std::uint64_t round_ = no_round;
    std::vector<Progress> progress_;
    std::size_t position_ = 0; // This is an index into the worker's quotas.
    bool has_arrived_ = false;
    bool has_worked_ = false;
};

} // namespace

Policies make_static(GraphView &graph)
{
    return one_for_each_worker<StaticPolicy>(graph, std::make_shared<Rounds>(graph));
}

} // namespace danbi::runtime
