#include "execution/kernel_changes.h"

#include "execution/kernel.h"
#include "execution/worker.h"

namespace danbi::runtime {

void KernelChanges::schedule(std::deque<ScheduledChange> changes)
{
    scheduled_ = std::move(changes);
    has_replay_ = !scheduled_.empty();
}

void KernelChanges::check_scheduled()
{
    if (!kernel_.function.check_change)
        return;
    LiveValues values;
    for (const ScheduledChange &change : scheduled_) {
        overlay(values, change.values);
        if (const std::optional<std::string> refusal = ChangeCall(kernel_, values).check())
            return kernel_.run.end_with(exit_invalid,
                                        {Event::Kind::failure, "", concat(change.origin, ": ", *refusal)});
    }
}

// The hook gets copies of all values that have ever changed, since a change may free the kernel's own.
std::optional<std::string> KernelChanges::check(const LiveValues &values)
{
    std::optional<ChangeCall> call;
    {
        const LockGuard hold(kernel_.unit->lock);
        was_last_checked_ = kernel_.is_firing() && kernel_.runs_hook(Job::finish);
        if (!was_last_checked_)
            return std::nullopt;
        LiveValues all = applied_;
        if (is_changing_)
            overlay(all, making_.values);
        if (staged_)
            overlay(all, *staged_);
        overlay(all, values);
        call.emplace(kernel_, all);
        is_being_checked_ = true;
    }
    std::optional<std::string> refusal = call->check();
    const LockGuard hold(kernel_.unit->lock);
    is_being_checked_ = false;
    kernel_.schedule();
    return refusal;
}

void KernelChanges::stage(const LiveValues &values)
{
    const LockGuard hold(kernel_.unit->lock);
    if (!staged_) {
        constexpr std::uint64_t flood = 4;
        hasty_changes_ = is_changing_ || now() < rests_until_ ? hasty_changes_ + 1 : 0;
        is_put_off_ = hasty_changes_ >= flood;
        staged_.emplace();
    }
    overlay(*staged_, values);
    is_staged_checked_ = was_last_checked_;
    if (kernel_.is_firing() && !is_changing_) {
        review();
        kernel_.schedule();
    }
}

void KernelChanges::review()
{
    kernel_.expect_change();
    if (Waits ignored;
        is_put_off_ && (now() >= rests_until_ || !(kernel_.is_busy() || kernel_.can_run(ignored)))) {
        is_put_off_ = false;
        kernel_.expect_change();
    }
}

void KernelChanges::tick()
{
    if (!is_put_off_ || is_changing_ || !kernel_.is_firing())
        return;
    review();
    if (!is_put_off_)
        kernel_.schedule();
}

// The other ports' counts only choose among the moments at which the first port stands at its own.
bool KernelChanges::is_scheduled_at(const PortCounts &position) const
{
    const PortCounts *next = next_position();
    return next && (position[0] > (*next)[0] ||
                    std::equal(next->begin(), next->end(), position.begin(), std::less_equal()));
}

// A scheduled change and a staged one were each checked without the other, so they are checked again.
Task *KernelChanges::begin(PortCounts position, std::uint64_t first_firing)
{
    kernel_.assert_locked();
    assert(!is_changing_);
    is_changing_ = true;
    began_at_ = now();
    making_ = {kernel_.index, {}, std::move(position), first_firing};
    making_.is_replayed = is_scheduled_at(making_.position);
    if (!making_.is_replayed) {
        making_.values = *std::exchange(staged_, std::nullopt);
        needs_check_ = !is_staged_checked_ || has_replay_;
        is_retuned_ = true;
        delays_ = 0;
        return this;
    }
    ScheduledChange &next = scheduled_.front();
    const bool is_late = kernel_.function.form != DANBI_BLOCK && making_.position[0] > next.position[0];
    if (is_late && !std::exchange(has_missed_position_, true))
        warn(concat(next.origin, ": no firing ends at position ", next.position[0],
                    ", so the change takes effect at ", making_.position[0]));
    making_.values = std::move(next.values);
    scheduled_.pop_front();
    needs_check_ = is_retuned_;
    return this;
}

void KernelChanges::run(Worker &worker)
{
    worker.enter(kernel_);
    call_.emplace(kernel_, making_.values);
    if (const std::optional<std::string> refusal = needs_check_ ? call_->check() : std::nullopt) {
        kernel_.run.log.add({Event::Kind::warning, kernel_.name, *refusal + "; it keeps its values"});
        call_.reset();
    } else {
        publish(); // This comes first, so that the record can repeat a crash in the hook.
        call_->make(making_.first);
    }
    worker.leave();
}

void KernelChanges::publish() const
{
    Run &run = kernel_.run;
    const bool is_recorded_here = !run.settings.part || run.settings.part->is_first();
    if (!is_recorded_here || kernel_.offloads)
        run.changes_to_send.add(making_);
    if (is_recorded_here) {
        run.changes_to_record.add(making_);
        run.doorbell.ring();
    }
}

Kernel &KernelChanges::retire(Worker &)
{
    if (call_) {
        call_->commit();
        overlay(applied_, making_.values);
    }
    call_.reset();
    is_changing_ = false;
    constexpr Nanos rest_for_each_nanosecond = 4;
    rests_until_ = now() + rest_for_each_nanosecond * (now() - began_at_);
    kernel_.end_change();
    review();
    return kernel_;
}

// A firing that still moves items after so many of the supervisor's ticks is likely to loop for ever.
void KernelChanges::note_delay(std::uint64_t position)
{
    constexpr std::uint64_t suspicious = 200;
    if (std::exchange(delayed_at_, position) != position && ++delays_ == suspicious)
        warn("a change waits for its firing to return; let the fire function return DANBI_OK now and then");
}

void KernelChanges::report_unreached() const
{
    if (scheduled_.empty() || kernel_.run.cancelled())
        return;
    const std::size_t later = scheduled_.size() - 1;
    warn(concat(scheduled_[0].origin, ": it ended before position ", scheduled_[0].position[0],
                ", so this change", later > 0 ? " and " + counted(later, "later one") + " were" : " was",
                " not made"));
}

void KernelChanges::warn(const std::string &message) const
{
    kernel_.run.log.add({Event::Kind::warning, kernel_.name, message});
}

} // namespace danbi::runtime
