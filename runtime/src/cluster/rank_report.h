// The report that each rank sends to rank 0 many times a second: its statistics, calls and blocked kernels.
#pragma once

#include "base/stats.h"
#include "cluster/message.h"
#include "execution/call_log.h"
#include "queues/wait.h"

namespace danbi::runtime {

class Engine;
class Run;

struct RankReport {
    // This is a queue as one rank sees it. If the writer's and the reader's views agree, nothing is in
    // transit.
    struct QueueView {
        bool operator==(const QueueView &) const = default;

        std::uint64_t written = 0, read = 0, capacity = 0, limit = never, end = never, request = 0;
        bool closed = false, is_described = false;
    };

    // This is one wait of a blocked kernel, which only another kernel can end.
    struct KernelWait {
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
    std::vector<KernelWait> waits;
    std::vector<ThreadCall> calls;
    std::uint64_t calls_dropped = 0;
};

std::vector<RankReport::QueueView> views_of(const Run &run);

// report_waits() fills in `queues` and `waits`, and takes the units' locks. report_figures() fills in the
// rest, and takes no lock.
void report_waits(Engine &engine, RankReport &report);
void report_figures(Engine &engine, bool with_calls, RankReport &report);

// Visits the members of a struct of base/stats.h but for its names, which every rank has already.
template <typename Struct>
void for_each_figure(auto visit)
{
    Struct::for_each_field([&](auto, auto member, auto...) {
        if constexpr (!std::is_same_v<decltype(member), std::string Struct::*>)
            visit(member);
    });
}

template <HasFields Struct>
void fields_of(auto &message, Struct &stats)
{
    for_each_figure<Struct>([&](auto member) { message(stats.*member); });
}

void fields_of(auto &message, RankReport &report)
{
    message(report.stats, report.queues, report.waits, report.calls, report.calls_dropped);
}

// Adds the figures of the other ranks to rank 0's own. `reports` is indexed by rank.
void merge_stats(Stats &stats, const Run &run, const std::vector<RankReport> &reports);

} // namespace danbi::runtime
