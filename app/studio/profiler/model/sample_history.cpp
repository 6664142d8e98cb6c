// Counters only grow, so giving up every other sample loses detail in time and nothing of the totals.
#include "app/studio/profiler/model/sample_history.h"

#include "runtime/src/base/stats_span.h"

#include <algorithm>

namespace danbi::studio {
namespace {

using launch::KernelStats, launch::QueueStats, launch::RunStats;

constexpr std::size_t fewest_samples = 16, most_samples = 4096;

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
    runtime::combine_counters(result, before, [&]<class Number>(Number after, Number earlier) {
        const Number gained = is_first ? after : runtime::counter_gain(after, earlier);
        return too_far == 1 ? after - gained : after - Number(too_far * double(gained));
    });
    return result;
}

RunStats SampleHistory::between(double from, double to) const
{
    return runtime::stats_between(at(from), at(to));
}

} // namespace danbi::studio
