// Keeps a run from hanging: looks at all kernels, and grows a queue, ends a dry cycle or reports a deadlock.
// The supervisor calls it every few milliseconds, and the last worker to run out of work calls it at once.
#pragma once

#include "execution/event_log.h"
#include "observe/wait_cycles.h"

#include <map>

namespace danbi::runtime {

class WakeList;

class DeadlockDetector {
public:
    // While other kernels move, they may still deliver what they have, or end and so undo a knot.
    static constexpr Nanos grace = second;

    explicit DeadlockDetector(Run &run) : run_(run) {}

    // The supervisor's call. Also recalls spans and announces work that a busy worker has not.
    KernelStates tick();

    void review_at_rest();

    // For a knot across ranks, whose queue is written here. If it cannot grow, `report` ends the run.
    void treat(const WaitCycle &wait_cycle, std::uint64_t capacity_seen, std::optional<Event> report);

    // Warns of each grown queue whose size has stood for this long.
    void warn_of_growth(Nanos settled_for);

    std::uint64_t cycles_broken() const { return cycles_broken_.load(); }

private:
    struct Growth {
        std::uint64_t first_capacity;
        Nanos last_at;
    };

    KernelStates review(bool ticking);
    KernelStates survey(bool ticking, WakeList &wakes);
    void confirm_and_treat(const Diagnosis &suspected, const KernelStates &rough, WakeList &wakes);
    void give_up(const WaitCycle &wait_cycle, Event report);
    bool grow(const WaitCycle &wait_cycle, WakeList &wakes);
    static std::uint64_t next_capacity(const WaitCycle &wait_cycle);

    Run &run_;
    std::atomic<std::uint64_t> cycles_broken_{0};
    Lock lock_;
    Nanos hopeless_since_ = 0;
    std::map<std::size_t, Growth> unreported_growth_; // by queue
};

} // namespace danbi::runtime
