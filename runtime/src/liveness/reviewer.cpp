#include "liveness/reviewer.h"

#include "kernels/kernel.h"
#include "liveness/report.h"
#include "scheduling/crew.h"
#include "scheduling/pokes.h"

#include <algorithm>
#include <set>

namespace danbi::runtime {

namespace {

void close_feedback(const Cycle &cycle, Pokes &pokes)
{
    for (Queue *queue : cycle.inner) {
        if (queue->feedback && queue->end.load() == never) {
            queue->end.store(queue->ring->written.load());
            pokes.add(*queue->reader);
        }
    }
}

} // namespace

Standings Reviewer::tick()
{
    return review(true);
}

void Reviewer::review_at_rest()
{
    review(false);
}

Standings Reviewer::review(bool ticking)
{
    Pokes pokes;
    const Hold hold(lock_);
    Standings standings = survey(ticking, pokes);
    const Diagnosis suspected = run_.cancelled() ? Diagnosis{} : diagnose(run_, standings);
    if (suspected.knots.empty())
        hopeless_since_ = 0;
    else
        confirm_and_treat(suspected, standings, pokes);
    pokes.flush();
    return standings;
}

// One unit at a time, so the picture may be torn: good for suspicion, not for action.
Standings Reviewer::survey(bool ticking, Pokes &pokes)
{
    Standings standings(run_.kernels.size());
    for (const auto &kernel : run_.kernels) {
        Standing &standing = standings[kernel->index];
        standing.ended = kernel->has_ended();
        if (standing.ended)
            continue;
        const Hold hold(kernel->unit->lock);
        if (ticking) {
            kernel->tick();
            kernel->note_pace();
        }
        standing = Standing::of(*kernel);
        // Every kernel that can fire must do so in the end, fused or not.
        const bool released =
            standing.waits_for(Wait::Kind::fusion) && kernel->stop_holding_back(run_.all_workers_rest());
        if (released || (standing.runnable && ticking && run_.settings.tuning.rescues))
            pokes.add(*kernel);
    }
    return standings;
}

// Looks again with the knots' locks held. A blocked kernel cannot move then, and all others count as moving.
void Reviewer::confirm_and_treat(const Diagnosis &suspected, const Standings &rough, Pokes &pokes)
{
    std::set<Unit *> units;
    for (const Knot &knot : suspected.knots)
        for (const Kernel *kernel : knot.kernels)
            units.insert(kernel->unit);
    std::deque<Hold> holds;
    for (Unit *unit : units)
        holds.emplace_back(unit->lock);

    Standings standings(rough.size());
    for (std::size_t i = 0; i < rough.size(); ++i)
        standings[i].ended = rough[i].ended;
    for (const Unit *unit : units)
        for (Kernel *kernel : unit->kernels)
            standings[kernel->index] = Standing::of(*kernel);

    const Diagnosis diagnosis = diagnose(run_, standings);
    const Knot *hopeless = nullptr;
    bool others_go_on = suspected.others_go_on;
    for (const Knot &knot : diagnosis.knots) {
        const bool dry = knot.remedy == Knot::Remedy::close_feedback;
        if (dry)
            close_feedback(*knot.cycle, pokes);
        if (dry || (knot.remedy == Knot::Remedy::grow && grow(knot, pokes))) {
            others_go_on = true;
            ++knots_undone_;
        } else if (!hopeless) {
            hopeless = &knot;
        }
    }

    if (!hopeless || hopeless_since_ == 0)
        hopeless_since_ = hopeless ? now() : 0;
    if (hopeless && !run_.cancelled() && (!others_go_on || now() - hopeless_since_ > grace))
        give_up(*hopeless, deadlock_report(*hopeless, standings));
}

void Reviewer::give_up(const Knot &knot, Event report)
{
    if (knot.queue)
        add_refused_growth(report, run_, *knot.queue, next_capacity(knot));
    run_.end_with(exit_stuck, std::move(report));
}

void Reviewer::treat(const Knot &knot, std::uint64_t capacity_seen, std::optional<Event> report)
{
    Pokes pokes;
    {
        const Hold hold(lock_);
        Kernel &writer = *knot.queue->writer;
        const Hold hold_writer(writer.unit->lock);
        // A writer that is blocked has no span on loan.
        const bool still_stands = knot.queue->capacity.load() == capacity_seen &&
                                  !knot.queue->closed.load() && Standing::of(writer).is_blocked() &&
                                  !run_.cancelled();
        if (still_stands && !grow(knot, pokes) && report)
            give_up(knot, std::move(*report));
    }
    pokes.flush();
}

std::uint64_t Reviewer::next_capacity(const Knot &knot)
{
    const std::uint64_t doubled = std::max(knot.needed, 2 * knot.queue->capacity.load());
    // The reader may ask for more than the stream will ever have.
    return knot.foreseen <= knot.queue->most_capacity() ? std::max(doubled, knot.foreseen) : doubled;
}

bool Reviewer::grow(const Knot &knot, Pokes &pokes)
{
    Queue &queue = *knot.queue;
    const bool discards = queue.closed.load(); // then only the window needs the memory
    const std::uint64_t before = queue.capacity.load();
    const std::uint64_t capacity =
        std::min(next_capacity(knot), discards ? queue.ring->most_slots() : queue.most_capacity());
    if ((run_.settings.strict && !discards) || capacity < knot.needed || !queue.output->grow(queue, capacity))
        return false;

    pokes.add(*queue.writer);
    if (!discards) {
        unreported_growth_.try_emplace(queue.index, Growth{before, 0}).first->second.last_at = now();
        run_.journal.add({.kind = Event::Kind::grew, .resize = Resize{queue.from, queue.to, capacity}});
    }
    return true;
}

void Reviewer::warn_of_growth(Nanos settled_for)
{
    const Hold hold(lock_);
    std::erase_if(unreported_growth_, [&](const auto &entry) {
        const bool settled = now() - entry.second.last_at >= settled_for;
        if (settled)
            run_.journal.add(growth_warning(run_.queues[entry.first], entry.second.first_capacity));
        return settled;
    });
}

} // namespace danbi::runtime
