// How a worker finds its next task: by its policy's choice, and failing that by itself.
#include "execution/kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"
#include "policies/fair_rounds.h"

namespace danbi::runtime {

Worker::Assignment Worker::find(const Pause &pause)
{
    // A plan must hear of every task, and is fair by itself.
    if (clock_ >= round_due_ && !scheduler_.plans)
        if (const Assignment found = continue_round())
            return found;

    for (Choice choice = ask(pause); !pool.dismissed();) {
        if (choice.kernel != nobody) {
            if (const Assignment found = follow(choice))
                return found;
            if (!scheduler_.dispatches)
                break;
            choice = ask({choice.kernel, Pause::Reason::refused});
        } else if (choice.waits && wait_for_notice()) {
            choice = ask({.reason = Pause::Reason::idle});
        } else {
            break;
        }
    }
    const Assignment found = take_any();
    if (found)
        count_decision(Rule::fallback);
    return found;
}

Choice Worker::ask(const Pause &pause)
{
    gave_up_waiting_ = gave_up_waiting_ && !notifier.has_news();
    notifier.mark_as_read();
    const Choice choice = policy_->next(pause);
    count_decision(choice.rule);
    return choice;
}

Worker::Assignment Worker::follow(const Choice &choice)
{
    Kernel &kernel = *run_.kernels[choice.kernel];
    Unit &unit = *kernel.unit;
    // Another worker may hold a unit's announcement back, which a list of work need not wait for.
    if (&unit.pool != &pool || !(scheduler_.dispatches || wakes.remove(unit) || pool.is_announced(unit)))
        return {};
    allotment_ = choice.most_firings;
    // A listed task stands for its whole chain.
    const Assignment found =
        take(unit, choice.most_firings == UINT64_MAX && scheduler_.dispatches ? nullptr : &kernel,
             scheduler_.plans && choice.most_firings != UINT64_MAX);
    allotment_ = UINT64_MAX;
    return found;
}

bool Worker::wait_for_notice()
{
    if (gave_up_waiting_)
        return false;
    wakes.flush();
    book(Account::scheduler);
    gave_up_waiting_ = !notifier.wait(pool.patience(), scheduler_.patience);
    book(scheduler_.plans ? Account::stall : Account::idle);
    return !gave_up_waiting_;
}

Worker::Assignment Worker::take_any()
{
    for (;;) {
        // Look downstream of the last unit first: its items are still in this core's cache.
        Unit *unit = wakes.empty() ? pool.first_announced(last_unit_ + 1) : &wakes.take_oldest();
        if (!unit)
            unit = pool.first_announced(0);
        if (!unit)
            return {};
        if (&unit->pool != &pool)
            unit->pool.announce(*unit);
        else if (const Assignment found = take(*unit, nullptr))
            return found;
    }
}

Worker::Assignment Worker::continue_round()
{
    if (round_position_ == 0)
        round_started_ = clock_;
    wakes.flush();
    while (Unit *unit = pool.first_announced(round_position_)) {
        round_position_ = unit->index + 1;
        if (const Assignment found = take(*unit, nullptr))
            return found;
    }
    round_position_ = 0;
    round_due_ = clock_ + time_to_next_round(clock_ - round_started_);
    return {};
}

Worker::Assignment Worker::take(Unit &unit, Kernel *preferred, bool no_other)
{
    wakes.remove(unit);
    return {&unit, unit.take(*this, preferred, no_other)};
}

void Worker::offer_woken()
{
    if (!scheduler_.dispatches)
        return;
    offered_.clear();
    for (const Unit *unit : woken_)
        if (&unit->pool == &pool)
            offered_.push_back(unit->kernels.front()->index);
    woken_.clear();
    policy_->offer(offered_);
}

void Worker::count_decision(Rule rule)
{
    std::atomic<std::uint64_t> &made = decisions_[static_cast<std::size_t>(rule)];
    made.store(made.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

} // namespace danbi::runtime
