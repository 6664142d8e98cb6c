// A worker's recent calls of kernel code, on their way to the timeline. The worker adds and the supervisor
// drains. If that falls behind, calls are counted as dropped, and the worker never waits.
#pragma once

#include "base/waiting.h"

#include <memory>

namespace danbi::runtime {

struct Call {
    static constexpr std::uint32_t stall = UINT32_MAX;

    Nanos start, duration;
    std::uint32_t kernel;
};

class CallLog {
public:
    // ---- The worker calls this ----

    void add(const Call &call)
    {
        // The acquires pair with the supervisor's releases, so the memory exists and the slots before
        // `drained_` are free. The release of `added_` publishes the slot. Counts that order nothing are
        // relaxed.
        if (!on_.load(std::memory_order_acquire)) [[likely]]
            return;
        const std::uint64_t added = added_.load(std::memory_order_relaxed);
        if (added - drained_.load(std::memory_order_acquire) == size) {
            dropped_.fetch_add(1, std::memory_order_relaxed);
            return;
        }
        calls_[added % size] = call;
        added_.store(added + 1, std::memory_order_release);
    }

    // ---- The supervisor calls these ----

    void turn(bool on)
    {
        if (on && !calls_)
            calls_ = std::make_unique_for_overwrite<Call[]>(size);
        on_.store(on, std::memory_order_release);
    }

    // Returns the number of calls that were dropped since the last time.
    template <typename Take>
    std::uint64_t drain(Take take)
    {
        const std::uint64_t added = added_.load(std::memory_order_acquire);
        for (std::uint64_t i = drained_.load(std::memory_order_relaxed); i < added; ++i)
            take(calls_[i % size]);
        drained_.store(added, std::memory_order_release);
        return dropped_.exchange(0, std::memory_order_relaxed);
    }

private:
    static constexpr std::uint64_t size = 1 << 16;

    std::unique_ptr<Call[]> calls_;
    std::atomic<bool> on_{false};
    std::atomic<std::uint64_t> added_{0}, drained_{0}, dropped_{0};
};

} // namespace danbi::runtime
