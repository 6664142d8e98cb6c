// Tells the time for which a thread computes from the time for which it sleeps or waits for a core.
//
// A thread's CPU clock costs a system call, and its wait for a core the reading of a file. So the first is
// read only a few times in a millisecond, and the second only once the first has shown time to be missing.
#pragma once

#include "base/clock.h"

#include <sys/types.h>

#include <atomic>

namespace danbi::runtime {

struct OffCore {
    Nanos time = 0;
    Nanos waited = 0; // For this part of that time, the thread could have run.
};

// The thread divides its time into stretches, and tells the watch of each one as it ends.
class CoreWatch {
public:
    void start();

    // Returns the time off the core that falls to a busy stretch. This may move `end` on a little.
    OffCore after_work(Nanos begin, Nanos &end) { return end < due_at_ ? OffCore() : look(begin, end); }

    // Time that a thread has spent at rest must not fall to the next stretch.
    void after_rest(Nanos begin, Nanos &end)
    {
        rested_ += end - begin;
        if (rested_ > most_unseen_rest)
            forget_rest(end);
    }

    // Any thread may ask about a stretch that has not ended.
    OffCore so_far(Nanos begin, Nanos time) const;

private:
    static constexpr Nanos most_unseen_rest = 40 * microsecond;

    OffCore look(Nanos begin, Nanos &end);
    void forget_rest(Nanos &end);
    Nanos take_time_off(Nanos &clock);
    Nanos take_wait(Nanos clock);
    bool take_sleeps();

    Nanos due_at_ = 0, looked_at_ = 0, looks_closely_until_ = 0, rested_ = 0;
    Nanos unexplained_ = 0, explained_at_ = 0, slept_at_ = 0;
    long sleeps_ = 0;
    // These are the thread's totals at the last look. They have one writer and order nothing.
    std::atomic<Nanos> off_core_{0}, waited_{0};
    std::atomic<pid_t> thread_{0}; // The thread stores this after its clock.
    clockid_t cpu_clock_{};
};

// Follows a process that does a kernel's work, such as an interpreter, between start() and stop().
class ProcessWatch {
public:
    struct Times {
        Nanos cpu = 0, waited = 0; // The wait is that of its main thread.
    };

    void start(pid_t process);
    void stop();
    Times so_far() const; // Any thread may call this.

private:
    std::atomic<pid_t> process_{0};
    Times at_start_; // This is written before `process_`.
    std::atomic<Nanos> cpu_{0}, waited_{0};
};

} // namespace danbi::runtime
