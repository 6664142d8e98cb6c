#include "execution/gate.h"

#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

bool Gate::denies_task(const Kernel &kernel, Waits &waits) const
{
    kernel.assert_locked();
    if (permitted_.load() == &kernel && !kernel.is_busy())
        return false;
    waits.push_back({Wait::Kind::step});
    return true;
}

bool Gate::hits_firing(const Kernel &kernel, std::uint64_t firing)
{
    kernel.assert_locked();
    const LockGuard hold(lock_);
    if (holds(kernel)) // Another breakpoint has just been hit, so this one is kept for later.
        return true;
    for (Breakpoint &breakpoint : breakpoints_) {
        if (breakpoint.kernel != &kernel || breakpoint.firing != firing)
            continue;
        breakpoint.firing = never;
        if (!paused()) // A paused run is stepping into the firing, as the user has asked.
            trip({breakpoint.id, &kernel, concat("'", kernel.name, "' is about to make firing ", firing)});
    }
    return holds(kernel);
}

void Gate::spend_permit(const StepEvent &event)
{
    event.kernel->assert_locked();
    const bool ends_firing = event.kind == StepEvent::Kind::firing || event.kind == StepEvent::Kind::finish;
    if (permitted_.load() != event.kernel || (stride_ == Stride::firing && !ends_firing))
        return;
    permitted_.store(nullptr);
    step_event_ = event;
}

void Gate::check_breakpoints(const Kernel &committer)
{
    for (Breakpoint &breakpoint : breakpoints_)
        if (std::optional<std::string> message = breakpoint.check(committer))
            trip({breakpoint.id, &committer, std::move(*message), breakpoint.met_by});
}

void Gate::trip(Hit hit)
{
    last_hit_ = std::max(last_hit_, resumed_after_ + 1);
    set_paused(true);
    hit.kernel->run.doorbell.ring();
    if (!hit_)
        hit_ = std::move(hit);
}

// `engaged_` is stored first, so that whoever sees the pause also sees the gate engaged.
void Gate::set_paused(bool paused)
{
    permitted_.store(nullptr);
    engaged_.store(!dismantled_ && (paused || !breakpoints_.empty()));
    paused_.store(!dismantled_ && paused);
}

void Gate::pause()
{
    const LockGuard hold(lock_);
    set_paused(true);
}

void Gate::resume(std::uint64_t after_hit)
{
    const LockGuard hold(lock_);
    resumed_after_ = std::max(resumed_after_, after_hit);
    last_hit_ = std::max(last_hit_, resumed_after_);
    if (last_hit_ == resumed_after_)
        hit_.reset();
    set_paused(last_hit_ > resumed_after_);
}

std::uint64_t Gate::last_hit()
{
    const LockGuard hold(lock_);
    return last_hit_;
}

// Under the lock, a commit that the caller has seen has also been checked.
std::uint64_t Gate::open_hit()
{
    if (!engaged())
        return 0;
    const LockGuard hold(lock_);
    return last_hit_ > resumed_after_ ? last_hit_ : 0;
}

void Gate::follow_hit(std::uint64_t number)
{
    const LockGuard hold(lock_);
    last_hit_ = std::max(last_hit_, number);
    if (last_hit_ > resumed_after_ && !paused())
        set_paused(true);
}

void Gate::permit(const Kernel &kernel, Stride stride)
{
    const LockGuard hold(lock_);
    stride_ = stride;
    permitted_.store(&kernel);
}

bool Gate::withdraw_permit()
{
    const LockGuard hold(lock_);
    return permitted_.exchange(nullptr) != nullptr;
}

std::optional<StepEvent> Gate::take_step_event()
{
    const LockGuard hold(lock_);
    return std::exchange(step_event_, std::nullopt);
}

std::optional<Hit> Gate::take_hit()
{
    const LockGuard hold(lock_);
    return std::exchange(hit_, std::nullopt);
}

void Gate::set(Breakpoint breakpoint)
{
    const LockGuard hold(lock_);
    std::erase_if(breakpoints_, [&](const Breakpoint &old) { return old.id == breakpoint.id; });
    if (const Queue *queue = breakpoint.queue)
        breakpoint.seen =
            breakpoint.kind == Breakpoint::Kind::empty ? queue->read.load() : queue->ring->written.load();
    breakpoints_.push_back(std::move(breakpoint));
    set_paused(paused());
}

bool Gate::remove(std::uint64_t id)
{
    const LockGuard hold(lock_);
    const bool found = std::erase_if(breakpoints_, [id](const Breakpoint &old) { return old.id == id; }) > 0;
    set_paused(paused());
    return found;
}

void Gate::remove_all()
{
    const LockGuard hold(lock_);
    breakpoints_.clear();
    set_paused(paused());
}

void Gate::dismantle()
{
    const LockGuard hold(lock_);
    dismantled_ = true;
    set_paused(false);
}

} // namespace danbi::runtime
