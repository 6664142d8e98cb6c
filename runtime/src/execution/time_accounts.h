// Where one worker's time goes. The worker books each stretch between two readings of the clock, and
// publishes its totals whenever a firing ends, so that they never reach past the run's last firing.
#pragma once

#include "base/clock.h"

#include <array>
#include <atomic>

namespace danbi::runtime {

// `reserving` is the part of `kernel` that dynamic kernels spent in the runtime's reserves and commits.
// `core_wait` is the part of `kernel`, `queue` and `scheduler` for which the worker had no core.
enum class Account { kernel, reserving, queue, scheduler, core_wait, stall, idle };

class TimeAccounts {
public:
    void add(Account account, Nanos time) { own_[static_cast<std::size_t>(account)] += time; }
    void clear() { own_ = {}; }

    // The totals are relaxed, since they have one writer and order nothing.
    void show()
    {
        for (std::size_t i = 0; i < accounts; ++i)
            shown_[i].store(own_[i], std::memory_order_relaxed);
    }
    Nanos shown(Account account) const
    {
        return shown_[static_cast<std::size_t>(account)].load(std::memory_order_relaxed);
    }

private:
    static constexpr std::size_t accounts = 7;

    std::array<Nanos, accounts> own_{};
    std::array<std::atomic<Nanos>, accounts> shown_{};
};

} // namespace danbi::runtime
