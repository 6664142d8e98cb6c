#include "cluster/rank_report.h"

#include "cluster/rank_part.h"
#include "engine/engine.h"
#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

template <typename Struct>
void copy_figures(Struct &to, const Struct &from)
{
    for_each_figure<Struct>([&](auto member) { to.*member = from.*member; });
}

template <typename Struct>
void add_figures(Struct &sum, const Struct &part)
{
    for_each_figure<Struct>([&](auto member) { sum.*member += part.*member; });
}

// A kernel's figures are those of its own rank, plus the firings of the batches that other ranks ran for it.
void merge_kernel(KernelStats &merged, const Kernel &kernel, const std::vector<RankReport> &reports)
{
    const KernelStats here = merged;
    const auto of_rank = [&](std::size_t rank) -> const KernelStats & {
        return rank == 0 ? here : reports[rank].stats.kernels[kernel.index];
    };
    copy_figures(merged, of_rank(rank_of(kernel)));
    merged.parallel = here.parallel;
    merged.process = static_cast<int>(rank_of(kernel));
    for (std::size_t rank = 0; rank < reports.size(); ++rank) {
        if (rank == rank_of(kernel))
            continue;
        merged.firings += of_rank(rank).firings;
        merged.spread_firings += of_rank(rank).firings;
        merged.work_seconds += of_rank(rank).work_seconds;
        merged.cpu_seconds = merged.cpu_seconds.value_or(0) + of_rank(rank).cpu_seconds.value_or(0);
        merged.core_wait_seconds += of_rank(rank).core_wait_seconds;
        merged.dropped += of_rank(rank).dropped;
        merged.filled += of_rank(rank).filled;
    }
}

// A queue's figures come from its writer's rank, where they are consistent with each other. Only the reader's
// rank knows how long the reader has waited, and how many items it gave back unread when it ended.
void merge_queue(QueueStats &merged, const Queue &queue, bool reader_has_ended,
                 const std::vector<RankReport> &reports)
{
    const QueueStats here = merged;
    const auto side_of = [&](const Kernel &kernel) -> const QueueStats & {
        return rank_of(kernel) == 0 ? here : reports[rank_of(kernel)].stats.queues[queue.index];
    };
    copy_figures(merged, side_of(*queue.writer));
    merged.cut = rank_of(*queue.writer) != rank_of(*queue.reader);
    merged.empty_seconds = side_of(*queue.reader).empty_seconds;
    if (reader_has_ended)
        merged.popped = side_of(*queue.reader).popped;
    merged.pushed = std::max(merged.pushed, merged.popped);
    merged.left = merged.pushed - merged.popped;
}

} // namespace

std::vector<RankReport::QueueView> views_of(const Run &run)
{
    std::vector<RankReport::QueueView> views;
    views.reserve(run.queues.size());
    for (const Queue &queue : run.queues)
        views.push_back({queue.ring->written.load(), queue.read.load(), queue.full_capacity.load(),
                         queue.limit.load(), queue.end.load(), queue.largest_request.load(),
                         queue.closed.load(), !run.signals[queue.index].is_pending()});
    return views;
}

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
                    report.waits.push_back(
                        {kernel->index, wait.queue->index, wait.kind, wait.count, wait.position});
    }
    report.queues = views_of(run);

    // A queue that changed while the kernels were examined may have ended a wait, so that kernel is left out.
    std::vector<bool> may_move(run.kernels.size());
    for (const RankReport::KernelWait &wait : report.waits)
        if (report.queues[wait.queue] != before[wait.queue])
            may_move[wait.kernel] = true;
    std::erase_if(report.waits, [&](const RankReport::KernelWait &wait) { return may_move[wait.kernel]; });
}

void report_figures(Engine &engine, bool with_calls, RankReport &report)
{
    report.stats = engine.stats(false);
    report.calls_dropped = engine.drain_calls(
        with_calls, [&](std::size_t thread, const Call &call) { report.calls.push_back({thread, call}); });
}

void merge_stats(Stats &stats, const Run &run, const std::vector<RankReport> &reports)
{
    stats.processes = static_cast<int>(reports.size());
    for (const RankReport &report : std::span(reports).subspan(1)) {
        const Stats &other = report.stats;
        stats.workers += other.workers;
        stats.seconds = std::max(stats.seconds, other.seconds);
        if (other.progress)
            stats.progress = std::min(stats.progress.value_or(1), *other.progress);
        stats.real_time_share = std::max(stats.real_time_share, other.real_time_share);
        stats.core_wait_seconds += other.core_wait_seconds;
        stats.crowded = stats.crowded || other.crowded;
        add_figures(stats.breakdown, other.breakdown);
        add_figures(stats.decisions, other.decisions);
    }
    stats.breakdown.idle_seconds =
        std::max(stats.workers * stats.seconds - stats.breakdown.busy_seconds(), 0.0);

    for (const auto &kernel : run.kernels)
        merge_kernel(stats.kernels[kernel->index], *kernel, reports);
    for (const Queue &queue : run.queues)
        merge_queue(stats.queues[queue.index], queue, stats.kernels[queue.reader->index].ended, reports);
}

} // namespace danbi::runtime
