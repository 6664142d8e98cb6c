// The statistics of a span of a run, from those at its two ends. It is all in this header, since the tools
// that use it link no runtime.
#pragma once

#include "stats.h"

namespace danbi::runtime {

// Sets each counter of `result`, which only ever grows in a run, to `combine(its value, that in other)`.
// `other` is of the same graph, or empty.
void combine_counters(Stats &result, const Stats &other, auto combine)
{
    const auto each = [&](auto &into, const auto &from, auto... fields) {
        ((into.*fields = combine(into.*fields, from.*fields)), ...);
    };
    each(result, other, &Stats::seconds, &Stats::core_wait_seconds);
    Breakdown::for_each_field([&](auto, auto part) { each(result.breakdown, other.breakdown, part); });
    Decisions::for_each_field([&](auto, auto rule) { each(result.decisions, other.decisions, rule); });
    for (std::size_t i = 0; i < result.kernels.size() && i < other.kernels.size(); ++i) {
        KernelStats &kernel = result.kernels[i];
        each(kernel, other.kernels[i], &KernelStats::firings, &KernelStats::work_seconds,
             &KernelStats::core_wait_seconds, &KernelStats::active_seconds, &KernelStats::ready_seconds,
             &KernelStats::empty_seconds, &KernelStats::full_seconds, &KernelStats::ticket_seconds,
             &KernelStats::outside_seconds);
        for (const auto field : {&KernelStats::cpu_seconds, &KernelStats::signal_seconds})
            if (kernel.*field)
                kernel.*field = combine(*(kernel.*field), (other.kernels[i].*field).value_or(0));
    }
    for (std::size_t i = 0; i < result.queues.size() && i < other.queues.size(); ++i)
        each(result.queues[i], other.queues[i], &QueueStats::pushed, &QueueStats::popped,
             &QueueStats::fused_items, &QueueStats::fill_seconds, &QueueStats::item_seconds,
             &QueueStats::empty_seconds, &QueueStats::full_seconds, &QueueStats::loop_seconds);
}

template <typename Number>
Number counter_gain(Number after, Number before)
{
    return after > before ? after - before : Number{};
}

// The histograms are left out, since samples have none.
inline Stats stats_between(const Stats &before, Stats after)
{
    combine_counters(after, before, [](auto later, auto earlier) { return counter_gain(later, earlier); });
    for (KernelStats &kernel : after.kernels)
        kernel.histogram.clear();
    return after;
}

} // namespace danbi::runtime
