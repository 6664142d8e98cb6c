#include "cluster/rank_report.h"

#include "cluster/rank_part.h"
#include "engine/engine.h"
#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

std::vector<RankReport::QueueView> views_of(const Run &run)
{
    std::vector<RankReport::QueueView> views;
    views.reserve(run.queues.size());
    for (const Queue &queue : run.queues)
        views.push_back({queue.ring->written.load(), queue.read.load(), queue.capacity.load(),
                         queue.end.load(), queue.largest_request.load(), queue.closed.load()});
    return views;
}

void merge_kernel(KernelStats &merged, std::size_t index, const std::vector<RankReport> &reports)
{
    const KernelStats here = merged;
    const auto of_rank = [&](std::size_t rank) -> const KernelStats & {
        return rank == 0 ? here : reports[rank].stats.kernels[index];
    };
    merged = of_rank(here.rank);
    merged.name = here.name;
    merged.parallel = here.parallel;
    merged.rank = here.rank;
    for (std::size_t rank = 0; rank < reports.size(); ++rank) {
        if (rank == here.rank)
            continue;
        merged.firings += of_rank(rank).firings;
        merged.spread_firings += of_rank(rank).firings;
        merged.work_seconds += of_rank(rank).work_seconds;
    }
}

// The writer's figures agree with each other. Only the reader knows what it gave back at its end.
void merge_queue(QueueStats &merged, const Queue &queue, bool reader_has_ended,
                 const std::vector<RankReport> &reports)
{
    const QueueStats here = merged;
    const auto side_of = [&](const Kernel &kernel) -> const QueueStats & {
        return rank_of(kernel) == 0 ? here : reports[rank_of(kernel)].stats.queues[queue.index];
    };
    const QueueStats &written = side_of(*queue.writer);
    merged.cut = rank_of(*queue.writer) != rank_of(*queue.reader);
    merged.capacity = written.capacity;
    merged.fill_seconds = written.fill_seconds;
    merged.fused_items = written.fused_items;
    merged.popped = reader_has_ended ? side_of(*queue.reader).popped : written.popped;
    merged.pushed = std::max(written.pushed, merged.popped);
}

} // namespace

void report_waits(Engine &engine, RankReport &report)
{
    const Run &run = engine.run();
    const std::vector<RankReport::QueueView> before = views_of(run);
    for (const auto &kernel : run.kernels) {
        if (kernel->is_proxy() || kernel->has_ended())
            continue;
        const LockGuard hold(kernel->unit->lock);
        if (const KernelState state = KernelState::of(*kernel); state.is_blocked())
            for (const Wait &wait : state.waits)
                if (wait.queue)
                    report.blockages.push_back(
                        {kernel->index, wait.queue->index, wait.kind, wait.count, wait.position});
    }
    report.queues = views_of(run);

    // What has changed meanwhile may have ended a wait.
    std::vector<bool> may_move(run.kernels.size());
    for (const RankReport::Blockage &blockage : report.blockages)
        if (report.queues[blockage.queue] != before[blockage.queue])
            may_move[blockage.kernel] = true;
    std::erase_if(report.blockages,
                  [&](const RankReport::Blockage &blockage) { return may_move[blockage.kernel]; });
}

void report_figures(Engine &engine, bool with_calls, RankReport &report)
{
    report.stats = engine.stats(false);
    report.calls_dropped = engine.drain_calls(
        with_calls, [&](std::size_t thread, const Call &call) { report.calls.push_back({thread, call}); });
}

void merge_stats(Stats &stats, const Run &run, const std::vector<RankReport> &reports)
{
    stats.ranks = reports.size();
    Breakdown &spent = stats.breakdown;
    for (const RankReport &report : std::span(reports).subspan(1)) {
        const Stats &other = report.stats;
        stats.workers += other.workers;
        stats.seconds = std::max(stats.seconds, other.seconds);
        if (other.progress)
            stats.progress = std::min(stats.progress.value_or(1), *other.progress);
        spent.kernel += other.breakdown.kernel;
        spent.queue += other.breakdown.queue;
        spent.scheduler += other.breakdown.scheduler;
        spent.stall += other.breakdown.stall;
        for (std::size_t rule = 0; rule < stats.decisions.size(); ++rule)
            stats.decisions[rule] += other.decisions[rule];
    }
    const double busy = spent.kernel + spent.queue + spent.scheduler + spent.stall;
    spent.idle = std::max(static_cast<double>(stats.workers) * stats.seconds - busy, 0.0);

    for (const auto &kernel : run.kernels) {
        stats.kernels[kernel->index].rank = rank_of(*kernel);
        merge_kernel(stats.kernels[kernel->index], kernel->index, reports);
    }
    for (const Queue &queue : run.queues)
        merge_queue(stats.queues[queue.index], queue, stats.kernels[queue.reader->index].ended, reports);
}

} // namespace danbi::runtime
