#include "observe/sweep.h"

#include "execution/kernel.h"
#include "execution/run.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace danbi::runtime {

namespace {

constexpr std::size_t most_swept_queues = 8;
constexpr int sweep_patience = 10; // A source that lags is awaited for this many takes, or half a second.

std::uint64_t as_frame_number(double frames)
{
    return frames > 0 ? static_cast<std::uint64_t>(std::fmin(frames, 0x1p62)) : 0;
}

} // namespace

// Keeps the latest items of one source in a ring, since the sources may be far apart in time at any moment.
class Sweep::Track final : public Tap {
public:
    Track(Sweep &sweep, const Source &source, bool is_alone)
        : sweep_(sweep), source_(source), queue_(*source.queue), item_size_(queue_.ring->item_size)
    {
        check_probe(queue_, std::max<std::uint64_t>(source.channels, 1));
        constexpr std::uint64_t least_bytes = 64 << 10;
        const std::uint64_t bytes =
            is_alone && is_described()
                ? std::max(least_bytes, std::min(sweep.frames_, most_frames()) * channels() * item_size_)
                : most_probed_bytes;
        capacity_ = 2 * std::max<std::uint64_t>(std::min(bytes, most_probed_bytes) / item_size_, 1);
        ring_.reset(new char[capacity_ * item_size_]); // Pages that no item reaches take no memory.
    }

    void attach()
    {
        with_lock([this] { queue_.output->add(*this); });
        queue_.writer->schedule(); // The writer may be holding back in order to fuse.
    }

    void detach()
    {
        with_lock([this] { queue_.output->remove(*this); });
    }

    void with_lock(const std::function<void()> &action) const
    {
        const LockGuard hold(queue_.writer->unit->lock);
        action();
    }

    // A writer may push its first items before the supervisor has passed their description on.
    bool is_described() const { return !described().is_pending(); }
    bool has_ended() const { return queue_.end.load() != never; }
    std::uint64_t channels() const { return source_.channels > 0 ? source_.channels : stream_channels(); }
    std::uint64_t most_frames() const
    {
        return std::max<std::uint64_t>(most_probed_bytes / item_size_ / channels(), 1);
    }

    // Gives this source's frames for each one of the first source. Without both rates, frames go one for one.
    double pace() const
    {
        const double own = sample_rate(), first = sweep_.tracks_[0]->sample_rate();
        return own > 0 && first > 0 ? own / first : 1;
    }

    // Everything from here on needs the lock.
    Frames held() const { return {(oldest_ + channels() - 1) / channels(), end_ / channels()}; }

    // Copies what is left of the time that `stretch` takes in the first source, or else the latest frames.
    Capture copy(Frames stretch) const
    {
        if (!is_described())
            return {};
        const Frames wanted = own_frames(stretch), all = held();
        Frames frames{std::max(wanted.first, all.first), std::min(wanted.end, all.end)};
        if (frames.first >= frames.end)
            frames = {std::max(all.first, all.end - std::min(all.end, wanted.end - wanted.first)), all.end};
        Capture capture{frames.first * channels()};
        for (std::uint64_t item = capture.first, end = frames.end * channels(); item < end;) {
            const std::uint64_t run = run_from(item, end);
            capture.bytes.append(at(item), run * item_size_);
            item += run;
        }
        return capture;
    }

    // Seeks an edge in the new items, and saves the stretch around one as soon as that is whole.
    void advance()
    {
        if (!sweep_.trigger_ || !is_described())
            return;
        if (this == sweep_.tracks_[0].get() && sweep_.edge_.load() == never)
            seek_edge(*sweep_.trigger_);
        const std::uint64_t edge = sweep_.edge_.load();
        if (edge != never && shot_edge != edge && held().end >= own_frames(sweep_.around(edge)).end) {
            shot = copy(sweep_.around(edge));
            shot_edge = edge;
        }
    }

    // Edges that came while the last one was being shown are passed over, or the scope would fall behind.
    void rearm()
    {
        sought_until_ = end_;
        is_armed_ = false;
        sweep_.edge_.store(never);
    }

    bool wants_items() const override { return !sweep_.is_spent_.load(); }

    void see(std::uint64_t position, const char *items, std::uint64_t count) override
    {
        if (!wants_items())
            return;
        if (const std::uint64_t first = position - queue_.start; first != end_)
            oldest_ = end_ = first;
        // Half of the ring holds a stretch, so none is overwritten before advance() has seen its end.
        for (const std::uint64_t end = end_ + count; end_ < end;) {
            const std::uint64_t run = std::min(run_from(end_, end), capacity_ / 2);
            std::memcpy(at(end_), items, run * item_size_);
            items += run * item_size_;
            end_ += run;
            oldest_ = std::max(oldest_, end_ - std::min(end_, capacity_));
            advance();
        }
    }

    Capture shot;
    std::uint64_t shot_edge = never;

    // Only the supervisor uses these two, to tell whether the source still moves.
    std::uint64_t last_end = 0;
    int idle_takes = 0;

private:
    const AwaitedSignal &described() const { return queue_.writer->run.signals[queue_.index]; }

    std::uint64_t stream_channels() const
    {
        return described().is_given() ? std::max<std::uint64_t>(described().signal.channels, 1) : 1;
    }

    // Channels that are typed keep the items a second.
    double sample_rate() const
    {
        if (source_.sample_rate > 0 || !described().is_given())
            return source_.sample_rate;
        return described().signal.sample_rate * static_cast<double>(stream_channels()) /
               static_cast<double>(channels());
    }

    Frames own_frames(Frames stretch) const
    {
        const std::uint64_t first = as_frame_number(static_cast<double>(stretch.first) * pace());
        const std::uint64_t end = as_frame_number(std::ceil(static_cast<double>(stretch.end) * pace()));
        return {first, std::min(end, first + most_frames())};
    }

    char *at(std::uint64_t item) const { return ring_.get() + item % capacity_ * item_size_; }
    std::uint64_t run_from(std::uint64_t item, std::uint64_t end) const
    {
        return std::min(end - item, capacity_ - item % capacity_);
    }

    void seek_edge(const Trigger &trigger)
    {
        const std::uint64_t stride = channels(), channel = std::min(trigger.channel, stride - 1);
        std::uint64_t item = std::max(std::exchange(sought_until_, end_), oldest_);
        item += (channel + stride - item % stride) % stride;
        while (item < end_) {
            const char *run = at(item);
            const std::uint64_t first = item;
            for (const std::uint64_t end = item + run_from(item, end_); item < end; item += stride)
                for (std::size_t element = 0; element < trigger.elements; ++element) {
                    const char *number = run + (item - first) * item_size_ + element * trigger.step;
                    if (!is_armed_)
                        is_armed_ = trigger.arms(number);
                    else if (trigger.fires(number))
                        return sweep_.edge_.store(item);
                }
        }
    }

    Sweep &sweep_;
    const Source source_;
    const Queue &queue_;
    const std::size_t item_size_;
    std::uint64_t capacity_ = 0;
    std::unique_ptr<char[]> ring_;
    std::uint64_t oldest_ = 0, end_ = 0, sought_until_ = 0;
    bool is_armed_ = false;
};

Sweep::Sweep(std::uint64_t frames, const std::vector<Source> &sources, std::optional<Trigger> trigger)
    : frames_(frames), trigger_(std::move(trigger))
{
    if (frames == 0 || (trigger_ && trigger_->before >= frames))
        throw Error(exit_invalid, "a sweep takes at least one frame, and more than come before its edge");
    if (sources.empty() || sources.size() > most_swept_queues)
        throw Error(exit_invalid, "a sweep takes from 1 to ", most_swept_queues, " queues");
    for (const Source &source : sources)
        tracks_.push_back(std::make_unique<Track>(*this, source, sources.size() == 1));
    for (const auto &track : tracks_)
        track->attach();
}

Sweep::~Sweep()
{
    for (const auto &track : tracks_)
        track->detach();
}

std::uint64_t Sweep::frames() const
{
    return std::min(frames_, tracks_[0]->most_frames());
}

Sweep::Frames Sweep::around(std::uint64_t edge) const
{
    const std::uint64_t frame = edge / tracks_[0]->channels();
    const std::uint64_t before = std::min(trigger_->before, frames() - 1);
    return {frame - std::min(frame, before), frame + frames() - before};
}

std::optional<Sweep::Result> Sweep::take(bool is_last)
{
    if (is_spent_.load() || !tracks_[0]->is_described())
        return std::nullopt;
    return trigger_ ? take_triggered(is_last) : take_latest();
}

// Takes the latest stretch that every source has reached, apart from those that stand still.
std::optional<Sweep::Result> Sweep::take_latest()
{
    Frames lead;
    std::uint64_t end = never;
    bool has_moved = false;
    for (const auto &track : tracks_) {
        Frames held;
        track->with_lock([&] { held = track->held(); });
        const bool moves = std::exchange(track->last_end, held.end) != held.end;
        track->idle_takes = moves ? 0 : std::min(track->idle_takes + 1, sweep_patience);
        has_moved = has_moved || moves;
        if (track == tracks_[0])
            lead = held;
        else if (track->idle_takes < sweep_patience && !track->has_ended())
            end = std::min(end, as_frame_number(static_cast<double>(held.end) / track->pace()));
    }
    end = std::min(std::max({end, shown_until_, lead.first + frames()}), lead.end);
    if (lead.first >= lead.end || (std::exchange(shown_until_, end) == end && !has_moved))
        return std::nullopt;
    const Frames stretch{end - std::min(end, frames()), end};
    Result result;
    for (const auto &track : tracks_)
        track->with_lock([&] { result.parts.push_back(track->copy(stretch)); });
    return result;
}

std::optional<Sweep::Result> Sweep::take_triggered(bool is_last)
{
    Track &lead = *tracks_[0];
    lead.with_lock([&] { lead.advance(); });
    const std::uint64_t edge = edge_.load();
    if (edge == never)
        return std::nullopt;
    takes_since_edge_ = std::min(takes_since_edge_ + 1, sweep_patience);
    bool is_lead_whole = true, are_all_whole = true;
    for (const auto &track : tracks_)
        track->with_lock([&] {
            track->advance();
            const bool is_whole = is_last || track->shot_edge == edge || track->has_ended();
            are_all_whole = are_all_whole && is_whole;
            is_lead_whole = is_lead_whole && (is_whole || track != tracks_[0]);
        });
    // A stretch that is slow to fill is shown as it grows.
    if (!are_all_whole && takes_since_edge_ < sweep_patience)
        return std::nullopt;
    Result result{.edge = edge};
    for (const auto &track : tracks_)
        track->with_lock([&] {
            result.parts.push_back(track->shot_edge == edge ? track->shot : track->copy(around(edge)));
        });
    if (trigger_->is_single) {
        is_spent_.store(are_all_whole);
    } else if (is_lead_whole) {
        takes_since_edge_ = 0;
        lead.with_lock([&] { lead.rearm(); });
    }
    return result;
}

} // namespace danbi::runtime
