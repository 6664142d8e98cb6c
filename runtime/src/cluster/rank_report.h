// How one rank stands, as it tells rank 0 many times a second.
#pragma once

#include "cluster/message.h"
#include "execution/call_log.h"
#include "observe/stats.h"
#include "queues/wait.h"

namespace danbi::runtime {

class Engine;
class Run;

struct RankReport {
    // One side's idea of a queue. Where the two agree, nothing is on its way between them.
    struct QueueView {
        bool operator==(const QueueView &) const = default;

        std::uint64_t written = 0, read = 0, capacity = 0, end = never, request = 0;
        bool closed = false;
    };

    // One of the waits of a kernel that only another kernel can get going.
    struct Blockage {
        std::size_t kernel, queue;
        Wait::Kind kind;
        std::uint64_t count, position;
    };

    struct ThreadCall {
        std::size_t thread;
        Call call;
    };

    Stats stats;
    std::vector<QueueView> queues;
    std::vector<Blockage> blockages;
    std::vector<ThreadCall> calls;
    std::uint64_t calls_dropped = 0;
};

// The first fills in `queues` and `blockages` alone, and takes the kernels' locks. The second takes none.
void report_waits(Engine &engine, RankReport &report);
void report_figures(Engine &engine, bool with_calls, RankReport &report);

// Rank 0 has the names.
void fields_of(auto &message, KernelStats &kernel)
{
    message(kernel.ended, kernel.firings, kernel.work_seconds, kernel.active_seconds, kernel.ready_seconds,
            kernel.empty_seconds, kernel.full_seconds, kernel.ticket_seconds, kernel.histogram);
}

void fields_of(auto &message, QueueStats &queue)
{
    message(queue.capacity, queue.pushed, queue.popped, queue.fused_items, queue.fill_seconds);
}

void fields_of(auto &message, RankReport &report)
{
    Stats &stats = report.stats;
    message(stats.workers, stats.seconds, stats.progress, stats.breakdown, stats.decisions, stats.kernels,
            stats.queues, report.queues, report.blockages, report.calls, report.calls_dropped);
}

// Adds the figures of the other ranks to rank 0's own. `reports` is by rank.
void merge_stats(Stats &stats, const Run &run, const std::vector<RankReport> &reports);

} // namespace danbi::runtime
