// Differences of two samples, divided by the time between them.
#include "app/studio/canvas/live/figures.h"

#include <algorithm>

namespace danbi::studio {
namespace {

double ratio(double part, double whole)
{
    return part > 0 && whole > 0 ? part / whole : 0;
}

template <typename Stats>
const Stats &at_or_zero(const std::vector<Stats> &all, std::size_t index)
{
    static const Stats zero;
    return index < all.size() ? all[index] : zero;
}

KernelFigures measure_kernel(const launch::KernelStats &before, const launch::KernelStats &after,
                             double seconds)
{
    const auto share = [&](double launch::KernelStats::*time) {
        return ratio(after.*time - before.*time, after.life_seconds() - before.life_seconds());
    };
    return {
        .name = after.name,
        .parallel = after.parallel,
        .ended = after.ended,
        .firings = after.firings,
        .seconds_per_firing = ratio(after.own_seconds(), double(after.firings)),
        .workers = ratio(after.work_seconds - before.work_seconds, seconds),
        .work_share = std::max(after.load_seconds() - before.load_seconds(), 0.0),
        .working = share(&launch::KernelStats::active_seconds),
        .input_empty = share(&launch::KernelStats::empty_seconds),
        .output_full = share(&launch::KernelStats::full_seconds),
        .ticket_wait = share(&launch::KernelStats::ticket_seconds),
        .worker_wait = share(&launch::KernelStats::ready_seconds),
        .dropped = after.dropped,
        .filled = after.filled,
        .spread_share = ratio(double(after.spread_firings), double(after.firings)),
    };
}

// The stream's facts are late while the run still waits for a header.
streams::Stream stream_in(const launch::QueueStats &queue)
{
    using streams::Fact;
    if (queue.undescribed)
        return streams::Stream::late();
    return {{Fact::of(queue.sample_rate), Fact::of(double(queue.channels)),
             queue.centre_frequency ? Fact{Fact::State::known, *queue.centre_frequency} : Fact{},
             Fact::of(double(queue.width)), Fact::of(double(queue.height))}};
}

QueueFigures measure_queue(const launch::QueueStats &before, const launch::QueueStats &after, double seconds)
{
    const double items = double(after.pushed) - double(before.pushed);
    const double fused = double(after.fused_items) - double(before.fused_items);
    return {
        .from = after.from,
        .to = after.to,
        .capacity = after.capacity,
        .pushed = after.pushed,
        .left = after.left,
        .fill = std::min(1.0, ratio(after.fill_seconds - before.fill_seconds, seconds)),
        .items_per_second = ratio(items, seconds),
        .bytes_per_second = ratio(items * double(after.item_size), seconds),
        .fused = ratio(fused, items) > 0.5,
        .cut = after.cut,
        .stream = stream_in(after),
    };
}

} // namespace

RunFigures measure(const launch::RunStats &before, const launch::RunStats &after)
{
    const double seconds = after.seconds - before.seconds;
    constexpr double shortest_judged = 0.5; // Before that, the queues fill and the caches are cold.
    RunFigures run{.workers = after.workers, .has_clock = after.latency.has_value()};
    if (after.seconds >= shortest_judged)
        run.real_time_share = after.real_time_share;
    double all_work = 0;
    for (std::size_t i = 0; i < after.kernels.size(); ++i) {
        run.kernels.push_back(measure_kernel(at_or_zero(before.kernels, i), after.kernels[i], seconds));
        if (after.is_distributed())
            run.kernels.back().ranks = {after.kernels[i].process};
        all_work += run.kernels.back().work_share;
    }
    for (KernelFigures &kernel : run.kernels)
        kernel.work_share = ratio(kernel.work_share, all_work);
    for (std::size_t i = 0; i < after.queues.size(); ++i)
        run.queues.push_back(measure_queue(at_or_zero(before.queues, i), after.queues[i], seconds));
    return run;
}

KernelFigures sum_figures(std::span<const KernelFigures *const> kernels)
{
    const KernelFigures *busiest = *std::ranges::max_element(kernels, {}, &KernelFigures::workers);
    KernelFigures sum = *busiest;
    double work_seconds = sum.work_seconds();
    for (const KernelFigures *kernel : kernels) {
        if (kernel == busiest)
            continue;
        sum.parallel |= kernel->parallel;
        sum.ended &= kernel->ended;
        sum.standing_by &= kernel->standing_by;
        sum.firings += kernel->firings;
        sum.dropped += kernel->dropped;
        sum.filled += kernel->filled;
        sum.workers += kernel->workers;
        sum.work_share += kernel->work_share;
        work_seconds += kernel->work_seconds();
        std::ranges::copy_if(kernel->ranks, std::back_inserter(sum.ranks),
                             [&](int rank) { return std::ranges::count(sum.ranks, rank) == 0; });
    }
    std::ranges::sort(sum.ranks);
    sum.seconds_per_firing = ratio(work_seconds, double(sum.firings));
    return sum;
}

std::string_view kernel_of(std::string_view port)
{
    return port.substr(0, port.rfind('.'));
}

} // namespace danbi::studio
