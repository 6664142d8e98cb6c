// How long a kernel's firings have lately taken. It sizes batches and slices, and decides about fusing.
#pragma once

#include "base/clock.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <vector>

namespace danbi::runtime {

class Cost {
public:
    void record(Nanos duration, std::uint64_t firings)
    {
        constexpr double memory = 0.75;
        total_ += duration;
        time_ = memory * time_ + static_cast<double>(duration);
        firings_ = memory * firings_ + static_cast<double>(firings);
        calls_ = static_cast<float>(memory) * calls_ + 1;
        most_at_once_ = std::max(most_at_once_, firings);
        if (firings_ > 0)
            per_firing_ = std::max(time_ / firings_, 0.001);
        if (firings == 0)
            return;
        const std::size_t power = std::bit_width(static_cast<std::uint64_t>(duration) / firings >> 1);
        std::atomic<std::uint64_t> &count = histogram_[std::min(power, histogram_.size() - 1)];
        count.store(count.load(std::memory_order_relaxed) + firings, std::memory_order_relaxed);
    }

    // A block call may cost the same however many firings it makes, as a lock or a round trip does. That
    // overhead is where the line through the shortest call and a larger one meets zero firings.
    void record_call(Nanos duration, std::uint64_t firings)
    {
        record(duration, firings);
        const auto time = static_cast<float>(duration), count = static_cast<float>(firings);
        if (count >= 2 * shortest_firings_)
            record_overhead(time, count);
        // Losing the core only ever lengthens a call, so the shortest one grows longer only bit by bit, and
        // only while all calls are of one firing.
        if (time < shortest_time_ || firings_of_a_call() < 1.1) {
            shortest_time_ = std::min(time, 2 * shortest_time_ + 1);
            shortest_firings_ = count;
        }
        overhead_ = std::min(overhead_, shortest_time_);
        ++calls_since_trial_;
    }

    double overhead() const { return overhead_; }
    double firings_of_a_call() const { return firings_ / std::max(calls_, 1.0F); }

    // A call of this many firings spends little of its time on overhead.
    std::uint64_t worthwhile_firings() const { return static_cast<std::uint64_t>(worthwhile_firings_); }

    // Ever more rarely, a call is a trial of another size. Calls of one firing cannot tell overhead from
    // work, and an overhead that was found may have been only the page faults of the first calls.
    std::uint64_t size_with_trials(std::uint64_t firings) const
    {
        constexpr float negligible_overhead = 400;
        if (calls_since_trial_ < next_trial_)
            return firings;
        return firings == 1 ? 2 : overhead_ > negligible_overhead ? 1 : firings;
    }

    // A call has begun at the size that was asked for. Returns whether that was the time for a trial.
    bool take_trial()
    {
        if (calls_since_trial_ < next_trial_)
            return false;
        calls_since_trial_ = 0;
        next_trial_ = std::min(4 * next_trial_ + 1, rarest_trial); // An odd period falls in with no even one.
        return true;
    }

    // Entry i counts the firings that took from 2^i ns on. The supervisor reads it without the lock.
    std::vector<std::uint64_t> histogram() const
    {
        std::vector<std::uint64_t> counts(histogram_.begin(), histogram_.end());
        while (!counts.empty() && counts.back() == 0)
            counts.pop_back();
        return counts;
    }

    // Names the fields that most calls write, which a worker prefetches.
    template <typename Lister>
    void list_shared(Lister &lister) const
    {
        lister.add_shared(this, &histogram_[2]);
    }

    Nanos total() const { return total_; }
    double per_firing() const { return per_firing_; } // This time is huge until it is measured.

    bool is_below(double nanos_per_byte, std::uint64_t firing_bytes) const
    {
        return per_firing_ < nanos_per_byte * static_cast<double>(firing_bytes);
    }

    // This stays near the mean of all `firings`, so that one call which lost its core makes no kernel look
    // heavy.
    double usual(std::uint64_t firings) const
    {
        const double mean =
            static_cast<double>(total_) / static_cast<double>(std::max<std::uint64_t>(firings, 1));
        return total_ == 0 ? per_firing_ : std::min(per_firing_, 1.5 * mean);
    }

    // Calls grow step by step, since the first firings say little about the rest.
    std::uint64_t most_trusted() const { return 4 * most_at_once_; }

    // Returns how many firings fit into `time`, and at least 1.
    std::uint64_t firings_in(Nanos time) const
    {
        const double fitting =
            std::min(static_cast<double>(time) / per_firing_, static_cast<double>(most_trusted()));
        return std::max<std::uint64_t>(static_cast<std::uint64_t>(fitting), 1);
    }

private:
    static constexpr std::uint32_t first_trial = 2, rarest_trial = 509;

    // One call that speaks against overhead only halves the estimates, since it may have lost its core.
    void record_overhead(float time, float firings)
    {
        constexpr float work_over_overhead = 7;
        const float per_firing = std::max((time - shortest_time_) / (firings - shortest_firings_), 1e-3F);
        const float found = shortest_time_ - per_firing * shortest_firings_;
        overhead_ /= 2;
        worthwhile_firings_ /= 2;
        // Less than half of a call may come from firings that differ.
        if (found < shortest_time_ / 2)
            return;
        overhead_ = found;
        worthwhile_firings_ = std::max(worthwhile_firings_, std::min(work_over_overhead * found / per_firing,
                                                                     static_cast<float>(most_trusted())));
    }

    Nanos total_ = 0;
    double time_ = 0;
    double firings_ = 0;
    double per_firing_ = 1e12;
    std::uint64_t most_at_once_ = 0;
    float calls_ = 0;
    float shortest_time_ = 1e18F, shortest_firings_ = 1e18F;
    float overhead_ = 0, worthwhile_firings_ = 0;
    std::uint32_t calls_since_trial_ = 0, next_trial_ = first_trial;
    std::array<std::atomic<std::uint64_t>, 44> histogram_{};
};

} // namespace danbi::runtime
