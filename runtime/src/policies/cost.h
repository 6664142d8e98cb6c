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
        most_at_once_ = std::max(most_at_once_, firings);
        if (firings_ > 0)
            per_firing_ = std::max(time_ / firings_, 0.001);
        if (firings == 0)
            return;
        const std::size_t power = std::bit_width(static_cast<std::uint64_t>(duration) / firings >> 1);
        std::atomic<std::uint64_t> &count = histogram_[std::min(power, histogram_.size() - 1)];
        count.store(count.load(std::memory_order_relaxed) + firings, std::memory_order_relaxed);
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
    Nanos total_ = 0;
    double time_ = 0;
    double firings_ = 0;
    double per_firing_ = 1e12;
    std::uint64_t most_at_once_ = 0;
    std::array<std::atomic<std::uint64_t>, 44> histogram_{};
};

} // namespace danbi::runtime
