#include "policies/latency_plan.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace danbi::runtime {

namespace {

class LatencyPlanner {
public:
    LatencyPlanner(const GraphShape &graph, const std::vector<TimedKernel> &kernels,
                   const std::vector<TimedQueue> &queues)
        : graph_(graph), kernels_(kernels), queues_(queues), timings_(queues.size())
    {}

    std::vector<QueueTiming> plan(double latency)
    {
        find_rates();
        choose_limited();
        note_paces_ahead();
        share_out(latency * 3 / 4);
        return std::move(timings_);
    }

private:
    enum Way : unsigned { upstream = 1, downstream = 2 };

    // Marks the kernels that can be reached from those for which `flag` is set.
    std::vector<bool> reached_from(auto flag, unsigned ways) const
    {
        std::vector<bool> is_reached(kernels_.size());
        std::vector<KernelId> found;
        const auto reach = [&](KernelId kernel) {
            if (!is_reached[kernel])
                found.push_back(kernel);
            is_reached[kernel] = true;
        };
        for (KernelId kernel = 0; kernel < kernels_.size(); ++kernel)
            if (std::invoke(flag, kernels_[kernel]))
                reach(kernel);
        while (!found.empty()) {
            const GraphShape::Node &node = graph_.kernels[found.back()];
            found.pop_back();
            for (const QueueId queue : node.inputs)
                if (ways & upstream)
                    reach(graph_.queues[queue].writer);
            for (const QueueId queue : node.outputs)
                if (ways & downstream)
                    reach(graph_.queues[queue].reader);
        }
        return is_reached;
    }

    // Gives `rate` to a queue, and what follows from it to all that fixed rates tie to it. Where two rates
    // meet, the slower one holds back the other.
    void spread(QueueId first, double rate, QueueTiming::Kind kind)
    {
        std::vector<bool> is_seen(timings_.size());
        std::vector<QueueId> found;
        const auto give = [&](QueueId queue, double given) {
            QueueTiming &timing = timings_[queue];
            if (is_seen[queue] || (timing.rate > 0 && (timing.kind != kind || timing.rate <= given)))
                return;
            is_seen[queue] = true;
            timing = {.kind = kind, .rate = given};
            found.push_back(queue);
        };
        const auto pass = [&](KernelId kernel, double firings) {
            if (!kernels_[kernel].has_rates && kernels_[kernel].pace == 0)
                return;
            for (const QueueId queue : graph_.kernels[kernel].inputs)
                give(queue, firings * static_cast<double>(graph_.queues[queue].pop));
            for (const QueueId queue : graph_.kernels[kernel].outputs)
                give(queue, firings * static_cast<double>(graph_.queues[queue].push));
        };
        for (give(first, rate); !found.empty();) {
            const GraphShape::Edge &edge = graph_.queues[found.back()];
            const double items = timings_[found.back()].rate;
            found.pop_back();
            pass(edge.writer, items / static_cast<double>(edge.push));
            pass(edge.reader, items / static_cast<double>(edge.pop));
            for (const QueueId sibling : graph_.kernels[edge.writer].outputs)
                if (graph_.queues[sibling].output == edge.output)
                    give(sibling, items);
        }
    }

    void find_rates()
    {
        bool has_pace = false, all_have_started = true;
        for (KernelId kernel = 0; kernel < kernels_.size(); ++kernel) {
            const TimedKernel &clock = kernels_[kernel];
            const GraphShape::Node &node = graph_.kernels[kernel];
            const std::vector<QueueId> &own = node.inputs.empty() ? node.outputs : node.inputs;
            all_have_started = all_have_started && (!clock.is_clock || clock.is_started);
            has_pace = has_pace || clock.pace > 0;
            if (clock.pace > 0 && !own.empty())
                spread(own[0], clock.pace, QueueTiming::Kind::paced);
        }

        // Descriptions reach across dynamic kernels. A clock may pass the signal slower or faster than they
        // say.
        double speed = has_pace ? 0 : 1;
        for (QueueId queue = 0; queue < timings_.size(); ++queue)
            if (const double described = queues_[queue].described; described > 0 && timings_[queue].rate > 0)
                if (const double own = timings_[queue].rate / described; speed == 0 || own < speed)
                    speed = own;
        for (QueueId queue = 0; all_have_started && speed > 0 && queue < timings_.size(); ++queue)
            if (queues_[queue].described > 0 && timings_[queue].rate == 0)
                spread(queue, queues_[queue].described * speed, QueueTiming::Kind::measured);
    }

    // A source that cannot wait keeps its queues empty, so they add no delay unless another clock holds them
    // back. Even then its own queue stays long, to take up what the others have no room for.
    void choose_limited()
    {
        using enum QueueTiming::Kind;
        const std::vector<bool> has_clock = reached_from(&TimedKernel::is_clock, upstream | downstream);
        const std::vector<bool> leads_to_clock = reached_from(&TimedKernel::is_clock, upstream);
        const std::vector<bool> is_hurried = reached_from(&TimedKernel::cannot_wait, downstream);
        for (QueueId queue = 0; queue < timings_.size(); ++queue) {
            const GraphShape::Edge &edge = graph_.queues[queue];
            QueueTiming &timing = timings_[queue];
            const bool stays_long =
                is_hurried[edge.writer] &&
                (kernels_[edge.writer].cannot_wait || !leads_to_clock[edge.reader] || timing.rate == 0);
            if (edge.capacity > 0 || !has_clock[edge.writer] || stays_long)
                timing = {};
            else if (timing.kind != paced)
                timing.kind = is_hurried[edge.writer] ? at_least : measured;
        }
    }

    void note_paces_ahead()
    {
        const std::vector<bool> leads_to_pace =
            reached_from([](const TimedKernel &kernel) { return kernel.pace > 0; }, upstream);
        double fastest = 0;
        for (const TimedKernel &kernel : kernels_)
            fastest = std::max(fastest, kernel.pace);
        for (QueueId queue = 0; queue < timings_.size(); ++queue)
            if (timings_[queue].kind == QueueTiming::Kind::measured &&
                leads_to_pace[graph_.queues[queue].reader])
                timings_[queue].pace_ahead = fastest;
    }

    // A queue between processes must also cover the trip there and back.
    double weight_of(QueueId queue) const
    {
        return timings_[queue].kind == QueueTiming::Kind::unlimited ? 0 : queues_[queue].is_cut ? 4 : 1;
    }

    // Each queue's share is its part of the heaviest path through it. A path may use all queues of a cycle.
    void share_out(double seconds)
    {
        const auto writer_of = [this](QueueId queue) {
            return graph_.components[graph_.queues[queue].writer];
        };
        const auto reader_of = [this](QueueId queue) {
            return graph_.components[graph_.queues[queue].reader];
        };
        std::vector<double> inside(kernels_.size()), before(kernels_.size()), after(kernels_.size());
        std::vector<QueueId> between;
        for (QueueId queue = 0; queue < timings_.size(); ++queue) {
            if (writer_of(queue) == reader_of(queue))
                inside[writer_of(queue)] += weight_of(queue);
            else
                between.push_back(queue);
        }
        // Components are numbered from downstream to upstream.
        std::ranges::sort(between, {}, writer_of);
        for (const QueueId queue : between)
            after[writer_of(queue)] =
                std::max(after[writer_of(queue)],
                         weight_of(queue) + inside[reader_of(queue)] + after[reader_of(queue)]);
        std::ranges::reverse(between);
        for (const QueueId queue : between)
            before[reader_of(queue)] =
                std::max(before[reader_of(queue)],
                         weight_of(queue) + inside[writer_of(queue)] + before[writer_of(queue)]);

        for (QueueId queue = 0; queue < timings_.size(); ++queue) {
            const std::size_t from = writer_of(queue), to = reader_of(queue);
            const double path =
                before[from] + inside[from] + after[to] + (from == to ? 0 : weight_of(queue) + inside[to]);
            if (weight_of(queue) > 0)
                timings_[queue].seconds = seconds * weight_of(queue) / path;
        }
    }

    const GraphShape &graph_;
    const std::vector<TimedKernel> &kernels_;
    const std::vector<TimedQueue> &queues_;
    std::vector<QueueTiming> timings_;
};

} // namespace

std::vector<QueueTiming> plan_latency(const GraphShape &graph, const std::vector<TimedKernel> &kernels,
                                      const std::vector<TimedQueue> &queues, double latency)
{
    return LatencyPlanner(graph, kernels, queues).plan(latency);
}

double next_ceiling(const QueueTiming &timing, double ceiling, std::uint64_t moved, double elapsed)
{
    constexpr double least_items = 64, seconds_to_double = 0.5;
    if (static_cast<double>(moved) > ceiling * elapsed)
        ceiling *= std::exp2(std::min(elapsed / seconds_to_double, 1.0));
    return std::max({ceiling, timing.rate, timing.pace_ahead, least_items / timing.seconds});
}

std::uint64_t limited_capacity(const GraphShape::Edge &queue, double room, std::uint64_t needed)
{
    const auto items = static_cast<std::uint64_t>(std::min(room, 1e18));
    // A queue that held only one window would let its two kernels move only a firing at a time.
    const std::uint64_t window = queue.push + queue.peek - std::gcd(queue.push, queue.pop);
    return std::max(queue.initial + queue.padding_delay() + std::max(items, window + items / 2),
                    needed + items / 2);
}

} // namespace danbi::runtime
