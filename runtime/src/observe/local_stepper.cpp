#include "observe/local_stepper.h"

#include "execution/kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"
#include "observe/deadlock_detector.h"
#include "observe/deadlock_report.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

std::string narrate(const StepEvent &event)
{
    const std::string who = concat("'", event.kernel->name, "' ");
    const std::string where = event.port ? concat(" on port '", event.port->name, "'") : "";
    switch (event.kind) {
    case StepEvent::Kind::reserve:
        return event.port ? concat(who, "reserved ", counted(event.count, "item"), where)
                          : concat(who, "reserved its ports for firing ", event.count);
    case StepEvent::Kind::refusal:
        return concat(who, "got NULL", where);
    case StepEvent::Kind::commit:
        return concat(who, "committed ", counted(event.count, "item"), where);
    case StepEvent::Kind::firing:
        return concat(who, "made firing ", event.count);
    case StepEvent::Kind::finish:
        break;
    }
    return who + "has ended";
}

bool waits_only_for_step(const KernelState &state)
{
    return !state.busy && state.waits_for(Wait::Kind::step);
}

std::string what_blocks(const Kernel &kernel, const KernelState &state)
{
    const std::string who = concat("'", kernel.name, "' ");
    if (state.ended)
        return who + "has ended";
    if (state.busy)
        return who + "is still running its code";
    for (const Wait &wait : state.waits)
        if (wait.kind == Wait::Kind::items || wait.kind == Wait::Kind::description ||
            wait.kind == Wait::Kind::room)
            return describe_wait(kernel, wait);
    if (state.waits_for(Wait::Kind::readable) || state.waits_for(Wait::Kind::writable))
        return concat(who, "waits until a descriptor can be ",
                      state.waits_for(Wait::Kind::readable) ? "read" : "written");
    if (!kernel.run.started())
        return who + "waits for the init hooks to return";
    return who + "has not ended its firing yet";
}

// A kernel that waits for something outside the graph is named first, since the others only wait for it.
std::string what_blocks_all(const Run &run, const KernelStates &states)
{
    for (const bool blocked : {false, true})
        for (const auto &kernel : run.kernels)
            if (const KernelState &state = states[kernel->index];
                !state.ended && state.is_blocked() == blocked && (run.started() || state.busy))
                return "no kernel can move: " + what_blocks(*kernel, state);
    return "no kernel can move";
}

} // namespace

LocalStepper::LocalStepper(Run &run, DeadlockDetector &detector, const std::deque<Worker> &workers)
    : run_(run), gate_(run.gate), detector_(detector), workers_(workers)
{
    list_kernels();
}

void LocalStepper::list_kernels()
{
    order_.clear();
    for (const auto &pool : run_.pools)
        for (const Unit &unit : pool->units())
            order_.insert(order_.end(), unit.kernels.begin(), unit.kernels.end());
}

void LocalStepper::pause()
{
    if (run_.cancelled())
        throw Error(exit_invalid, "a cancelled run cannot be paused");
    hold();
}

void LocalStepper::hold(PauseState state)
{
    gate_.pause();
    pause_state_ = std::move(state);
    settle();
}

void LocalStepper::settle()
{
    phase_ = Phase::settling;
    permitted_ = nullptr;
    deadline_ = now() + 2 * patience_with_others;
}

void LocalStepper::step(Stride stride, const Kernel *kernel)
{
    require_pause();
    run_.start_clock();
    phase_ = Phase::stepping;
    deadline_ = now() + patience_with_step;
    pause_state_ = {"blocked", "", kernel};
    stride_ = stride;
    chosen_ = permitted_ = kernel;
    if (kernel) {
        gate_.permit(*kernel, stride);
        kernel->schedule();
    }
}

void LocalStepper::resume_after(std::uint64_t hit)
{
    run_.start_clock();
    phase_ = Phase::free;
    gate_.resume(hit);
    gate_.take_step_event();
    run_.schedule_all();
}

void LocalStepper::set(Breakpoint breakpoint)
{
    gate_.set(std::move(breakpoint));
    run_.schedule_all(); // Kernels that held back in order to fuse can now fire.
}

bool LocalStepper::remove(std::uint64_t breakpoint)
{
    const bool found = gate_.remove(breakpoint);
    run_.schedule_all();
    return found;
}

void LocalStepper::let_go()
{
    gate_.remove_all();
    resume();
}

std::optional<PauseState> LocalStepper::poll()
{
    if (!gate_.paused())
        phase_ = Phase::free; // A cancel ends a pause.
    else if (phase_ == Phase::free)
        settle(); // A breakpoint has paused the run.

    while (is_settling() && !run_.done()) {
        const std::optional<KernelStates> states = states_at_rest();
        if (!states || !gate_.paused() || run_.done())
            break;
        if (phase_ == Phase::settling) {
            explain(*states);
            phase_ = Phase::paused;
            run_.hold_clock();
            return pause_state();
        }
        const bool not_made = gate_.withdraw_permit() || !permitted_;
        if (!not_made || chosen_ || now() >= deadline_ || !permit_next(*states))
            settle();
    }
    return std::nullopt;
}

// Rest takes two quiet looks, because the first may be torn. A look that grows a queue or ends a cycle is out
// of date at once, and does not count.
std::optional<KernelStates> LocalStepper::states_at_rest()
{
    KernelStates states;
    for (int quiet_looks = 0; quiet_looks < 2;) {
        const std::uint64_t undone = detector_.cycles_broken();
        states = detector_.tick();
        quiet_looks = detector_.cycles_broken() == undone || now() >= deadline_ ? quiet_looks + 1 : 0;
        const auto moves = [&](const Kernel *kernel) {
            const KernelState &state = states[kernel->index];
            const bool excused = state.busy && kernel != permitted_ && is_long_in_code(*kernel);
            return state.runnable || (state.busy && !excused);
        };
        if (now() < deadline_ && std::ranges::any_of(order_, moves))
            return std::nullopt;
    }
    return states;
}

bool LocalStepper::is_long_in_code(const Kernel &kernel) const
{
    return std::ranges::any_of(workers_, [&](const Worker &worker) {
        const Kernel *at_work = worker.kernel();
        return at_work && at_work->unit == kernel.unit && now() - worker.entered_at() > patience_with_others;
    });
}

// The permit goes round the graph from upstream to downstream, so that the user follows an item through it.
bool LocalStepper::permit_next(const KernelStates &states)
{
    for (std::size_t tried = 0; tried < order_.size(); ++tried) {
        const std::size_t place = (next_in_order_ + tried) % order_.size();
        const KernelState &state = states[order_[place]->index];
        if (!waits_only_for_step(state))
            continue;
        next_in_order_ = place + 1;
        permitted_ = order_[place];
        gate_.permit(*permitted_, stride_);
        permitted_->schedule();
        return true;
    }
    return false;
}

void LocalStepper::explain(const KernelStates &states)
{
    ready_.clear();
    for (const Kernel *kernel : order_)
        if (waits_only_for_step(states[kernel->index]))
            ready_.push_back(kernel->index);
    const std::optional<StepEvent> event = gate_.take_step_event();
    if (event) {
        pause_state_ = {"step", narrate(*event), event->kernel};
        pause_state_.keeps_turn =
            event->kind == StepEvent::Kind::reserve || event->kind == StepEvent::Kind::refusal;
        next_in_order_ = static_cast<std::size_t>(std::ranges::find(order_, event->kernel) - order_.begin()) +
                         (pause_state_.keeps_turn ? 0 : 1);
    }
    if (std::optional<Hit> hit = gate_.take_hit())
        pause_state_ = {"breakpoint", std::move(hit->message), hit->kernel, hit->breakpoint, hit->item};
    if (pause_state_.reason == "blocked")
        pause_state_.message =
            chosen_ ? what_blocks(*chosen_, states[chosen_->index]) : what_blocks_all(run_, states);
}

Capture LocalStepper::items(const Queue &queue, std::uint64_t first, std::uint64_t count)
{
    return items_in(queue, first, count);
}

PauseState LocalStepper::pause_state() const
{
    PauseState state = pause_state_;
    for (const auto &kernel : run_.kernels) {
        const LockGuard hold(kernel->unit->lock);
        kernel->list_firings(state.firings);
    }
    return state;
}

} // namespace danbi::runtime
