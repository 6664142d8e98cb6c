// Counters only grow, so giving up every other sample loses detail in time and nothing of the totals.
#include "app/studio/profiler/model/sample_history.h"

#include <algorithm>

namespace danbi::studio {
namespace {

using launch::Breakdown, launch::Decisions, launch::KernelStats, launch::QueueStats, launch::RunStats;

constexpr std::size_t fewest_samples = 16, most_samples = 4096;

// Sets each counter of `result` to `combine(its value, that in other)`. Both are of one graph.
template <class Combine>
void combine_counters(RunStats &result, const RunStats &other, Combine combine)
{
    const auto each = [&](auto &into, const auto &from, auto... fields) {
        ((into.*fields = combine(into.*fields, from.*fields)), ...);
    };
    each(result, other, &RunStats::seconds);
    Breakdown::for_each_field([&](auto, auto part) { each(result.breakdown, other.breakdown, part); });
    each(result.decisions, other.decisions, &Decisions::qes, &Decisions::pss, &Decisions::prs);
    for (std::size_t i = 0; i < result.kernels.size(); ++i)
        each(result.kernels[i], other.kernels[i], &KernelStats::firings, &KernelStats::work_seconds,
             &KernelStats::active_seconds, &KernelStats::ready_seconds, &KernelStats::empty_seconds,
             &KernelStats::full_seconds, &KernelStats::ticket_seconds);
    for (std::size_t i = 0; i < result.queues.size(); ++i)
        each(result.queues[i], other.queues[i], &QueueStats::pushed, &QueueStats::popped,
             &QueueStats::fused_items, &QueueStats::fill_seconds);
}

template <class Number>
Number gain(Number after, Number before)
{
    return after > before ? after - before : Number{};
}

std::size_t bytes_of(const RunStats &stats)
{
    std::size_t bytes = sizeof stats;
    for (const KernelStats &kernel : stats.kernels)
        bytes += sizeof kernel + kernel.name.size();
    for (const QueueStats &queue : stats.queues)
        bytes += sizeof queue + queue.from.size() + queue.to.size();
    return bytes;
}

} // namespace

void SampleHistory::add(const RunStats &stats)
{
    if (stats.kernels.size() != latest().kernels.size() || stats.queues.size() != latest().queues.size() ||
        stats.seconds < latest().seconds)
        *this = SampleHistory(byte_limit_);
    if (!samples_.empty() && (stats.seconds == latest().seconds || ++since_kept_ < stride_)) {
        samples_.back() = stats;
        return;
    }
    since_kept_ = 0;
    const std::size_t most = std::clamp(byte_limit_ / bytes_of(stats), fewest_samples, most_samples);
    if (samples_.size() >= most / 2 * 2) { // even, or halving would drop the newest
        const std::size_t half = samples_.size() / 2;
        for (std::size_t i = 0; i < half; ++i)
            samples_[i] = std::move(samples_[2 * i + 1]);
        samples_.resize(half);
        stride_ *= 2;
    }
    samples_.push_back(stats);
}

const RunStats &SampleHistory::latest() const
{
    static const RunStats none;
    return samples_.empty() ? none : samples_.back();
}

RunStats SampleHistory::at(double seconds) const
{
    const auto next = std::ranges::lower_bound(samples_, seconds, {}, &RunStats::seconds);
    if (next == samples_.end())
        return latest();
    RunStats result = *next;
    const bool is_first = next == samples_.begin();
    const RunStats &before = is_first ? *next : next[-1];
    const double step = next->seconds - (is_first ? 0 : before.seconds);
    const double too_far = step > 0 ? std::min(1.0, (next->seconds - seconds) / step) : 0;
    combine_counters(result, before, [&]<class Number>(Number after, Number earlier) {
        const Number gained = is_first ? after : gain(after, earlier);
        return too_far == 1 ? after - gained : after - Number(too_far * double(gained));
    });
    return result;
}

RunStats SampleHistory::between(double from, double to) const
{
    RunStats result = at(to);
    combine_counters(result, at(from), [](auto after, auto before) { return gain(after, before); });
    for (KernelStats &kernel : result.kernels)
        kernel.histogram.clear();
    return result;
}

} // namespace danbi::studio
