#include "cluster/global_deadlocks.h"

#include "engine/assembly.h"
#include "execution/kernel.h"
#include "observe/deadlock_detector.h"
#include "observe/deadlock_report.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

Settings with_part(Settings settings, const RankPart &part)
{
    settings.part = &part;
    return settings;
}

Wait wait_for(const RankReport::KernelWait &wait, Queue &queue)
{
    const Position *moving = wait.kind == Wait::Kind::items ? &queue.ring->written : &queue.read;
    return {.kind = wait.kind,
            .queue = &queue,
            .count = wait.count,
            .watched = wait.position == never ? nullptr : moving,
            .position = wait.position};
}

// Requests travel only to the writer, whose own rank may have noted a larger one while it settled the reader.
bool is_in_transit(const Queue &queue, const std::vector<RankReport> &reports)
{
    RankReport::QueueView at_writer = reports[rank_of(*queue.writer)].queues[queue.index];
    const RankReport::QueueView &at_reader = reports[rank_of(*queue.reader)].queues[queue.index];
    at_writer.request = std::min(at_writer.request, at_reader.request);
    at_writer.limit = at_reader.limit; // Only the writer keeps to a limit.
    return at_writer != at_reader;
}

KernelStates states_in(Run &graph, const std::vector<RankReport> &reports)
{
    KernelStates states(graph.kernels.size());
    for (const auto &kernel : graph.kernels)
        states[kernel->index].ended = reports[rank_of(*kernel)].stats.kernels[kernel->index].ended;
    for (const RankReport &report : reports) {
        for (const RankReport::KernelWait &wait : report.waits) {
            Queue &queue = graph.queues[wait.queue];
            KernelState &state = states[wait.kernel];
            state.waits.push_back(wait_for(wait, queue));
            state.runnable = state.runnable || is_in_transit(queue, reports);
        }
    }
    return states;
}

} // namespace

GlobalDeadlocks::GlobalDeadlocks(Description &description, const Run &run)
    : no_kernels_(SIZE_MAX, RankPart::of(run).homes),
      graph_(with_part(run.settings, no_kernels_)),
      ordered_from_(description.queues.size()),
      ordered_at_(description.queues.size())
{
    assemble(graph_, description, Netlist(description, run.settings.placement.workers));
}

std::vector<GrowthOrder> GlobalDeadlocks::examine(const std::vector<RankReport> &reports)
{
    for (Queue &queue : graph_.queues) {
        const RankReport::QueueView &view = reports[rank_of(*queue.writer)].queues[queue.index];
        queue.ring->written.store(view.written);
        queue.read.store(std::min(view.read, view.written));
        queue.full_capacity.store(view.capacity);
        queue.capacity.store(std::min(view.capacity, view.limit));
        queue.end.store(view.end);
        queue.closed.store(view.closed);
    }
    const KernelStates states = states_in(graph_, reports);
    const WaitAnalysis analysis = analyse_waits(graph_, states);

    // A wait cycle with no wait for room lies in one cycle of the graph, and so on one rank, which sees to
    // it.
    std::vector<GrowthOrder> orders;
    for (const WaitCycle &wait_cycle : analysis.wait_cycles) {
        const auto is_elsewhere = [&](const Kernel *kernel) {
            return rank_of(*kernel) != rank_of(*wait_cycle.kernels[0]);
        };
        if (wait_cycle.remedy != WaitCycle::Remedy::grow ||
            std::ranges::none_of(wait_cycle.kernels, is_elsewhere))
            continue;
        const std::size_t queue = wait_cycle.queue->index;
        GrowthOrder &order = orders.emplace_back(
            GrowthOrder{queue, wait_cycle.queue->capacity.load(), wait_cycle.needed, wait_cycle.foreseen});
        if (std::exchange(ordered_from_[queue], order.capacity_seen) != order.capacity_seen)
            ordered_at_[queue] = now();
        const bool is_all = !analysis.others_go_on && analysis.wait_cycles.size() == 1;
        if (is_all || now() - ordered_at_[queue] > DeadlockDetector::grace)
            order.report = deadlock_report(wait_cycle, states);
    }
    return orders;
}

} // namespace danbi::runtime
