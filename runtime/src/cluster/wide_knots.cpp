#include "cluster/wide_knots.h"

#include "engine/assembly.h"
#include "kernels/kernel.h"
#include "liveness/report.h"
#include "liveness/reviewer.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

Settings on_no_rank(Settings settings)
{
    settings.rank = SIZE_MAX;
    return settings;
}

Wait wait_for(const RankReport::Blockage &blockage, Queue &queue)
{
    const Position *moving = blockage.kind == Wait::Kind::items ? &queue.ring->written : &queue.read;
    return {.kind = blockage.kind,
            .queue = &queue,
            .count = blockage.count,
            .watched = blockage.position == never ? nullptr : moving,
            .position = blockage.position};
}

Standings standings_in(Run &graph, const std::vector<RankReport> &reports)
{
    Standings standings(graph.kernels.size());
    for (const auto &kernel : graph.kernels)
        standings[kernel->index].ended = reports[kernel->rank].stats.kernels[kernel->index].ended;
    for (const RankReport &report : reports) {
        for (const RankReport::Blockage &blockage : report.blockages) {
            Queue &queue = graph.queues[blockage.queue];
            Standing &standing = standings[blockage.kernel];
            standing.waits.push_back(wait_for(blockage, queue));
            standing.runnable = standing.runnable || reports[queue.writer->rank].queues[queue.index] !=
                                                         reports[queue.reader->rank].queues[queue.index];
        }
    }
    return standings;
}

} // namespace

WideKnots::WideKnots(Description &description, Settings settings)
    : graph_(on_no_rank(std::move(settings))),
      ordered_from_(description.queues.size()),
      ordered_at_(description.queues.size())
{
    assemble(graph_, description);
}

std::vector<GrowthOrder> WideKnots::examine(const std::vector<RankReport> &reports)
{
    for (Queue &queue : graph_.queues) {
        const RankReport::QueueView &view = reports[queue.writer->rank].queues[queue.index];
        queue.ring->written.store(view.written);
        queue.read.store(std::min(view.read, view.written));
        queue.capacity.store(view.capacity);
        queue.end.store(view.end);
        queue.closed.store(view.closed);
    }
    const Standings standings = standings_in(graph_, reports);
    const Diagnosis diagnosis = diagnose(graph_, standings);

    // A knot of waits for items alone lies in one cycle, and so on one rank, which sees to it.
    std::vector<GrowthOrder> orders;
    for (const Knot &knot : diagnosis.knots) {
        const auto is_elsewhere = [&](const Kernel *kernel) { return kernel->rank != knot.kernels[0]->rank; };
        if (knot.remedy != Knot::Remedy::grow || std::ranges::none_of(knot.kernels, is_elsewhere))
            continue;
        const std::size_t queue = knot.queue->index;
        GrowthOrder &order =
            orders.emplace_back(GrowthOrder{queue, knot.queue->capacity.load(), knot.needed, knot.foreseen});
        if (std::exchange(ordered_from_[queue], order.capacity_seen) != order.capacity_seen)
            ordered_at_[queue] = now();
        const bool is_all = !diagnosis.others_go_on && diagnosis.knots.size() == 1;
        if (is_all || now() - ordered_at_[queue] > Reviewer::grace)
            order.report = deadlock_report(knot, standings);
    }
    return orders;
}

} // namespace danbi::runtime
