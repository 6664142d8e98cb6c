#include "observe/kernel_state.h"

#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

// The kernel counts as busy while the supervisor may be about to settle it.
static KernelState before_settling(Kernel &kernel)
{
    KernelState state{.busy = kernel.run.startup.is_settling_due()};
    for (const InputPort &input : kernel.inputs) {
        if (kernel.run.signals[input.queue->index].is_pending())
            state.waits.push_back({Wait::Kind::description, input.queue});
        else if (kernel.cycle && input.queue->writer->cycle != kernel.cycle && input.queue->fill() > 0)
            state.unread_entry = input.queue;
    }
    return state;
}

KernelState KernelState::of(Kernel &kernel)
{
    kernel.assert_locked();
    if (!kernel.is_settled())
        return before_settling(kernel);
    KernelState state{.ended = kernel.has_ended(), .busy = kernel.is_busy()};
    state.runnable = kernel.can_run(state.waits);
    // A kernel whose wait is already over counts as runnable, since the other side has only just moved.
    state.runnable = state.runnable || std::ranges::any_of(state.waits, &Wait::is_over);
    if (kernel.cycle && state.is_blocked()) {
        state.holds_push = kernel.holds_push();
        for (const InputPort &input : kernel.inputs)
            if (input.queue->writer->cycle != kernel.cycle && kernel.has_unread_firing(input))
                state.unread_entry = input.queue;
    }
    return state;
}

bool KernelState::is_blocked() const
{
    using enum Wait::Kind;
    return !ended && !busy && !runnable &&
           (waits_for(items) || waits_for(description) || waits_for(room) || waits_for(host)) &&
           !waits_for(fusion) && !waits_for(readable) && !waits_for(writable) && !waits_for(step);
}

bool KernelState::waits_for(Wait::Kind kind) const
{
    return std::ranges::find(waits, kind, &Wait::kind) != waits.end();
}

} // namespace danbi::runtime
