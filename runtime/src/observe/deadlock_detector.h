// Keeps a run from hanging: looks at all kernels, and grows a queue, ends a dry cycle or reports a deadlock.
// The supervisor calls it every few milliseconds, and the last worker to run out of work calls it at once.
#pragma once

#include "execution/event_log.h"
#include "observe/wait_cycles.h"

#include <functional>
#include <map>

namespace danbi::runtime {

class WakeList;

class DeadlockDetector {
public:
    // A deadlock is reported only after this long while other kernels move, since they may still deliver
    // their items, or end and so undo the wait cycle.
    static constexpr Nanos grace = second;

    explicit DeadlockDetector(Run &run) : run_(run) {}

    // The supervisor calls this. It also recalls spans, and schedules work whose wake-up a busy worker is
    // holding back.
    KernelStates tick();

    void review_at_rest();

    // No review runs during `change`, which may therefore move kernels that are not settled between units.
    void between_reviews(const std::function<void()> &change)
    {
        const LockGuard hold(lock_);
        change();
    }

    // Grows a queue that is written here, for a wait cycle that spans processes. If it cannot grow, `report`
    // ends the run.
    void resolve(const WaitCycle &wait_cycle, std::uint64_t capacity_seen, std::optional<Event> report);

    // Warns of each grown queue whose size has stood for this long.
    void warn_of_growth(Nanos settled_for);

    std::uint64_t cycles_broken() const { return cycles_broken_.load(); }

private:
    struct Growth {
        std::uint64_t first_capacity;
        Nanos last_at;
    };

    KernelStates review(bool ticking);
    KernelStates survey(bool ticking, WakeList &wakes) DANBI_REQUIRES(lock_);
    void confirm_and_resolve(const WaitAnalysis &suspected, const KernelStates &rough, WakeList &wakes)
        DANBI_REQUIRES(lock_);
    void give_up(const WaitCycle &wait_cycle, Event report);
    bool grow(const WaitCycle &wait_cycle, WakeList &wakes) DANBI_REQUIRES(lock_);
    static std::uint64_t next_capacity(const WaitCycle &wait_cycle);

    Run &run_;
    std::atomic<std::uint64_t> cycles_broken_{0};
    Lock lock_{Lock::Level::detector};
    Nanos unresolved_since_ DANBI_GUARDED_BY(lock_) = 0;
    std::map<std::size_t, Growth> unreported_growth_ DANBI_GUARDED_BY(lock_);
    std::map<std::size_t, std::uint64_t> limit_steps_ DANBI_GUARDED_BY(lock_); // These are by queue.
};

} // namespace danbi::runtime
