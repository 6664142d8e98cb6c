#include "liveness/standing.h"

#include "kernels/kernel.h"

#include <algorithm>

namespace danbi::runtime {

Standing Standing::of(Kernel &kernel)
{
    Standing standing{.ended = kernel.has_ended(), .busy = kernel.is_busy()};
    standing.runnable = kernel.can_run(standing.waits);
    // A wait that is over already means that it has only just missed its chance.
    standing.runnable = standing.runnable || std::ranges::any_of(standing.waits, &Wait::is_over);
    if (kernel.cycle && standing.is_blocked()) {
        standing.holds_push = kernel.holds_push();
        for (const InputPort &input : kernel.inputs)
            if (input.queue->writer->cycle != kernel.cycle && kernel.has_unread_firing(input))
                standing.unread_entry = input.queue;
    }
    return standing;
}

bool Standing::is_blocked() const
{
    using enum Wait::Kind;
    return !ended && !busy && !runnable && (waits_for(items) || waits_for(room) || waits_for(host)) &&
           !waits_for(fusion) && !waits_for(readable) && !waits_for(writable) && !waits_for(step);
}

bool Standing::waits_for(Wait::Kind kind) const
{
    return std::ranges::find(waits, kind, &Wait::kind) != waits.end();
}

} // namespace danbi::runtime
