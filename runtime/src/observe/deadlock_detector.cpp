#include "observe/deadlock_detector.h"

#include "execution/kernel.h"
#include "execution/wake_list.h"
#include "execution/worker_pool.h"
#include "observe/deadlock_report.h"

#include <algorithm>
#include <set>

namespace danbi::runtime {

namespace {

void close_feedback(const Cycle &cycle, WakeList &wakes)
{
    for (Queue *queue : cycle.inner) {
        if (queue->feedback && queue->end.load() == never) {
            queue->end.store(queue->ring->written.load());
            wakes.add(*queue->reader);
        }
    }
}

// A busy worker may hold a wake-up back, but schedules it before it rests. So a kernel that was ready before
// all were seen to rest must be scheduled after that, and the unit's lock keeps it so. Threads of a host
// program are not accounted for.
bool has_lost_wakeup(Kernel &kernel)
{
    Waits waits;
    Run &run = kernel.run;
    return kernel.can_run(waits) && !(run.hooks && run.hooks->may_hold_wakeups()) && run.all_workers_rest() &&
           !kernel.unit->pool.is_scheduled(*kernel.unit);
}

} // namespace

KernelStates DeadlockDetector::tick()
{
    return review(true);
}

void DeadlockDetector::review_at_rest()
{
    review(false);
}

KernelStates DeadlockDetector::review(bool ticking)
{
    WakeList wakes;
    const LockGuard hold(lock_);
    KernelStates states = survey(ticking, wakes);
    const WaitAnalysis suspected = run_.cancelled() ? WaitAnalysis{} : analyse_waits(run_, states);
    if (suspected.wait_cycles.empty())
        unresolved_since_ = 0;
    else
        confirm_and_resolve(suspected, states, wakes);
    wakes.flush();
    return states;
}

// The survey locks one unit at a time, so its picture may be torn. It raises suspicions, which must be
// confirmed.
KernelStates DeadlockDetector::survey(bool ticking, WakeList &wakes)
{
    KernelStates states(run_.kernels.size());
    for (const auto &kernel : run_.kernels) {
        KernelState &state = states[kernel->index];
        state.ended = kernel->has_ended();
        if (state.ended)
            continue;
        const LockGuard hold(kernel->unit->lock);
        if (ticking && kernel->is_settled()) {
            if (const auto report = run_.settings.tuning.on_lost_wakeup;
                report && wakes.empty() && has_lost_wakeup(*kernel))
                report(kernel->name.c_str());
            kernel->tick();
            kernel->note_pace();
        }
        state = KernelState::of(*kernel);
        // Every kernel that can fire must do so in the end, fused or not.
        const bool released =
            state.waits_for(Wait::Kind::fusion) && kernel->stop_holding_back(run_.all_workers_rest());
        if (released || (state.runnable && ticking && run_.settings.tuning.rescues))
            wakes.add(*kernel);
    }
    return states;
}

// Looks again while holding the locks of all units in the wait cycles. A blocked kernel cannot move then, and
// all other kernels count as moving.
void DeadlockDetector::confirm_and_resolve(const WaitAnalysis &suspected, const KernelStates &rough,
                                           WakeList &wakes)
{
    std::set<Unit *> units;
    for (const WaitCycle &wait_cycle : suspected.wait_cycles)
        for (const Kernel *kernel : wait_cycle.kernels)
            units.insert(kernel->unit);
    std::deque<LockGuard> holds;
    for (Unit *unit : units)
        holds.emplace_back(unit->lock);

    KernelStates states(rough.size());
    for (std::size_t i = 0; i < rough.size(); ++i)
        states[i].ended = rough[i].ended;
    for (const Unit *unit : units)
        for (Kernel *kernel : unit->kernels)
            states[kernel->index] = KernelState::of(*kernel);

    const WaitAnalysis analysis = analyse_waits(run_, states);
    const WaitCycle *unresolved = nullptr;
    bool others_go_on = suspected.others_go_on;
    for (const WaitCycle &wait_cycle : analysis.wait_cycles) {
        const bool dry = wait_cycle.remedy == WaitCycle::Remedy::close_feedback;
        if (dry)
            close_feedback(*wait_cycle.cycle, wakes);
        if (dry || (wait_cycle.remedy == WaitCycle::Remedy::grow && grow(wait_cycle, wakes))) {
            others_go_on = true;
            ++cycles_broken_;
        } else if (!unresolved) {
            unresolved = &wait_cycle;
        }
    }

    if (!unresolved || unresolved_since_ == 0)
        unresolved_since_ = unresolved ? now() : 0;
    if (unresolved && !run_.cancelled() && (!others_go_on || now() - unresolved_since_ > grace))
        give_up(*unresolved, deadlock_report(*unresolved, states));
}

void DeadlockDetector::give_up(const WaitCycle &wait_cycle, Event report)
{
    if (wait_cycle.queue)
        add_refused_growth(report, run_, *wait_cycle.queue, next_capacity(wait_cycle));
    run_.end_with(exit_stuck, std::move(report));
}

void DeadlockDetector::resolve(const WaitCycle &wait_cycle, std::uint64_t capacity_seen,
                               std::optional<Event> report)
{
    WakeList wakes;
    {
        const LockGuard hold(lock_);
        Kernel &writer = *wait_cycle.queue->writer;
        const LockGuard hold_writer(writer.unit->lock);
        // A writer that is blocked has no span on loan.
        const bool still_stands = wait_cycle.queue->capacity.load() == capacity_seen &&
                                  !wait_cycle.queue->closed.load() && KernelState::of(writer).is_blocked() &&
                                  !run_.cancelled();
        if (still_stands && !grow(wait_cycle, wakes) && report)
            give_up(wait_cycle, std::move(*report));
    }
    wakes.flush();
}

std::uint64_t DeadlockDetector::next_capacity(const WaitCycle &wait_cycle)
{
    const std::uint64_t doubled = std::max(wait_cycle.needed, 2 * wait_cycle.queue->capacity.load());
    // The reader may ask for more than the stream will ever have.
    return wait_cycle.foreseen <= wait_cycle.queue->most_capacity() ? std::max(doubled, wait_cycle.foreseen)
                                                                    : doubled;
}

bool DeadlockDetector::grow(const WaitCycle &wait_cycle, WakeList &wakes)
{
    Queue &queue = *wait_cycle.queue;
    const auto keep = [&](std::uint64_t capacity) {
        queue.needed.store(capacity);
        queue.output->limit(queue, std::max(queue.limit.load(), capacity));
        wakes.add(*queue.writer);
    };
    // The limit is the runtime's own choice, so it gives way silently. All that it yields is delay, so its
    // steps start small, however large a window has made the queue.
    if (queue.is_limited()) {
        std::uint64_t &step = limit_steps_[queue.index];
        step = std::min(step * 3 / 2 + 1, queue.full_capacity.load());
        keep(std::min(std::max({wait_cycle.needed, wait_cycle.foreseen, queue.capacity.load() + step}),
                      queue.full_capacity.load()));
        return true;
    }
    const bool discards = queue.closed.load(); // A closed queue needs memory only for the writer's window.
    const std::uint64_t before = queue.capacity.load();
    const std::uint64_t capacity =
        std::min(next_capacity(wait_cycle), discards ? queue.ring->most_slots() : queue.most_capacity());
    if ((run_.settings.strict && !discards) || capacity < wait_cycle.needed ||
        !queue.output->grow(queue, capacity))
        return false;

    keep(capacity);
    if (!discards) {
        unreported_growth_.try_emplace(queue.index, Growth{before, 0}).first->second.last_at = now();
        run_.log.add({.kind = Event::Kind::grew, .resize = Resize{queue.from, queue.to, capacity}});
    }
    return true;
}

void DeadlockDetector::warn_of_growth(Nanos settled_for)
{
    const LockGuard hold(lock_);
    std::erase_if(unreported_growth_, [&](const auto &entry) {
        const bool settled = now() - entry.second.last_at >= settled_for;
        if (settled)
            run_.log.add(growth_warning(run_.queues[entry.first], entry.second.first_capacity));
        return settled;
    });
}

} // namespace danbi::runtime
