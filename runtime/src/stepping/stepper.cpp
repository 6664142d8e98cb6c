#include "stepping/stepper.h"

#include "kernels/kernel.h"
#include "liveness/reviewer.h"
#include "scheduling/crew.h"
#include "scheduling/worker.h"
#include "stepping/narration.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// Kernel code cannot be stopped, and may sleep for ever. The user gets an answer all the same.
constexpr Nanos patience_with_step = 5 * second;
constexpr Nanos patience_with_others = second;

} // namespace

Stepper::Stepper(Run &run, Reviewer &reviewer, const std::deque<Worker> &workers)
    : run_(run), gate_(run.gate), reviewer_(reviewer), workers_(workers)
{
    for (const auto &crew : run.crews)
        for (const Unit &unit : crew->units())
            order_.insert(order_.end(), unit.kernels.begin(), unit.kernels.end());
}

void Stepper::pause(std::string reason)
{
    if (run_.cancelled())
        throw Error(exit_invalid, "a cancelled run cannot be paused");
    if (reason != "start")
        refuse_across_ranks();
    gate_.pause();
    const char *message = reason == "start" ? "paused before the first firing" : "paused";
    halt_ = {std::move(reason), message};
    settle();
}

void Stepper::refuse_across_ranks() const
{
    if (run_.errands)
        throw Error(exit_invalid, "a run on several ranks cannot be paused or stepped; run it on one");
}

void Stepper::settle()
{
    phase_ = Phase::settling;
    permitted_ = nullptr;
    deadline_ = now() + 2 * patience_with_others;
}

void Stepper::step(Stride stride, const Kernel *kernel)
{
    refuse_across_ranks();
    if (!is_paused())
        throw Error(exit_invalid, "the run is not paused; pause it before you step");
    run_.start_clock();
    phase_ = Phase::stepping;
    deadline_ = now() + patience_with_step;
    halt_ = {"blocked", "", kernel};
    stride_ = stride;
    chosen_ = permitted_ = kernel;
    if (kernel) {
        gate_.permit(*kernel, stride);
        kernel->unit->crew.announce(*kernel->unit);
    }
}

void Stepper::resume()
{
    run_.start_clock();
    phase_ = Phase::free;
    gate_.resume();
    gate_.take_deed();
    run_.announce_all();
}

void Stepper::set(Breakpoint breakpoint)
{
    refuse_across_ranks();
    gate_.set(std::move(breakpoint));
    run_.announce_all(); // none holds back for fusing any more
}

bool Stepper::remove(std::uint64_t breakpoint)
{
    const bool found = gate_.remove(breakpoint);
    run_.announce_all();
    return found;
}

void Stepper::let_go()
{
    gate_.remove_all();
    resume();
}

std::optional<Halt> Stepper::tend()
{
    if (!gate_.paused())
        phase_ = Phase::free; // a cancel ends a pause
    else if (phase_ == Phase::free)
        settle(); // at a breakpoint

    while (is_settling() && !run_.done()) {
        const std::optional<Standings> standings = standings_at_rest();
        if (!standings || !gate_.paused() || run_.done())
            break;
        if (phase_ == Phase::settling) {
            explain(*standings);
            phase_ = Phase::paused;
            run_.hold_clock();
            return halt();
        }
        const bool not_made = gate_.withdraw_permit() || !permitted_;
        if (!not_made || chosen_ || now() >= deadline_ || !permit_next(*standings))
            settle();
    }
    return std::nullopt;
}

// Two looks, because the first may be torn. One that grows a queue or ends a cycle is out of date at once.
std::optional<Standings> Stepper::standings_at_rest()
{
    Standings standings;
    for (int quiet_looks = 0; quiet_looks < 2;) {
        const std::uint64_t undone = reviewer_.knots_undone();
        standings = reviewer_.tick();
        quiet_looks = reviewer_.knots_undone() == undone || now() >= deadline_ ? quiet_looks + 1 : 0;
        const auto moves = [&](const Kernel *kernel) {
            const Standing &standing = standings[kernel->index];
            const bool excused = standing.busy && kernel != permitted_ && is_long_in_code(*kernel);
            return standing.runnable || (standing.busy && !excused);
        };
        if (now() < deadline_ && std::ranges::any_of(order_, moves))
            return std::nullopt;
    }
    return standings;
}

bool Stepper::is_long_in_code(const Kernel &kernel) const
{
    return std::ranges::any_of(workers_, [&](const Worker &worker) {
        const Kernel *at_work = worker.kernel();
        return at_work && at_work->unit == kernel.unit && now() - worker.entered_at() > patience_with_others;
    });
}

// Round the graph from upstream to downstream, so that the user follows an item through it.
bool Stepper::permit_next(const Standings &standings)
{
    for (std::size_t tried = 0; tried < order_.size(); ++tried) {
        const std::size_t place = (next_in_order_ + tried) % order_.size();
        const Standing &standing = standings[order_[place]->index];
        if (standing.busy || !standing.waits_for(Wait::Kind::step))
            continue;
        next_in_order_ = place + 1;
        permitted_ = order_[place];
        gate_.permit(*permitted_, stride_);
        permitted_->unit->crew.announce(*permitted_->unit);
        return true;
    }
    return false;
}

void Stepper::explain(const Standings &standings)
{
    const std::optional<Deed> deed = gate_.take_deed();
    if (deed) {
        halt_ = {"step", narrate(*deed), deed->kernel};
        // An operation at a time, a firing is seen through before the next kernel has its turn.
        const bool goes_on = deed->kind == Deed::Kind::reserve || deed->kind == Deed::Kind::refusal;
        next_in_order_ = static_cast<std::size_t>(std::ranges::find(order_, deed->kernel) - order_.begin()) +
                         (goes_on ? 0 : 1);
    }
    if (std::optional<Hit> hit = gate_.take_hit())
        halt_ = {"breakpoint", std::move(hit->message), hit->kernel, hit->breakpoint, hit->item};
    if (halt_.reason == "blocked")
        halt_.message =
            chosen_ ? what_blocks(*chosen_, standings[chosen_->index]) : what_blocks_all(run_, standings);
}

Halt Stepper::halt() const
{
    Halt halt = halt_;
    for (const auto &kernel : run_.kernels) {
        const Hold hold(kernel->unit->lock);
        kernel->list_firings(halt.firings);
    }
    return halt;
}

} // namespace danbi::runtime
