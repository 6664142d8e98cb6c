// The changes that one kernel has yet to meet, and the task that makes the next of them.
//
// A replay *schedules* its changes at given positions before the run. A user's change is *staged*, and takes
// effect as soon as it can; those that come before then merge with it. Either way the kernel starts no firing
// past that position, and runs this task once all earlier firings have ended.
//
// A flood of changes must leave the kernel time to fire. So when several in a row have come right after the
// one before, the next is *put off* while the kernel has work, for a few times as long as a change takes.
#pragma once

#include "execution/change_call.h"
#include "execution/unit.h"

#include <deque>

namespace danbi::runtime {

class KernelChanges final : public Task {
public:
    explicit KernelChanges(Kernel &kernel) : kernel_(kernel) {}

    // ---- These are called with no lock held ----

    void schedule(std::deque<ScheduledChange> changes); // They are in order, and the run has not begun.
    void check_scheduled(); // This follows the init hook, and ends the run if the kernel refuses one.

    // Returns why the kernel refuses the values. One that has had no init yet is asked when they are due.
    std::optional<std::string> check(const LiveValues &values);
    void stage(const LiveValues &values); // They must be those of the last check.

    // ---- The kernel calls these under its unit's lock ----

    bool has_staged() const { return staged_ && !is_put_off_; }
    bool is_changing() const { return is_changing_; }
    bool is_being_checked() const { return is_being_checked_; } // The finish hook must wait meanwhile.
    const PortCounts *next_position() const { return scheduled_.empty() ? nullptr : &scheduled_[0].position; }
    bool is_scheduled_at(const PortCounts &position) const;

    Task *begin(PortCounts position, std::uint64_t first_firing);
    void tick();
    void note_delay(std::uint64_t position); // The supervisor has found a staged change waiting for a firing.
    void report_unreached() const;

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

private:
    void review();
    void warn(const std::string &message) const;
    void publish() const;

    Kernel &kernel_;
    std::deque<ScheduledChange> scheduled_;
    std::optional<LiveValues> staged_;
    LiveValues applied_; // This has every parameter that has ever changed.
    bool is_being_checked_ = false, was_last_checked_ = false, is_staged_checked_ = false;
    bool has_replay_ = false, is_retuned_ = false, has_missed_position_ = false;
    std::uint64_t delayed_at_ = 0, delays_ = 0;
    bool is_put_off_ = false;
    std::uint64_t hasty_changes_ = 0;
    Nanos began_at_ = 0, rests_until_ = 0;

    // The task uses these, which nobody else writes while it runs.
    bool is_changing_ = false, needs_check_ = false;
    AppliedChange making_{};
    std::optional<ChangeCall> call_;
};

} // namespace danbi::runtime
