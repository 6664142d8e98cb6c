// A snapshot of what one kernel is doing and waiting for, for deadlock detection, stepping and statistics.
#pragma once

#include "queues/wait.h"

namespace danbi::runtime {

struct KernelState {
    // The caller holds the lock of the kernel's unit.
    static KernelState of(Kernel &kernel);

    // A kernel is blocked if only another kernel can let it go on. One that waits for a file descriptor or
    // for the run's start is not blocked.
    bool is_blocked() const;
    bool waits_for(Wait::Kind kind) const;

    bool ended = false;
    bool busy = false;
    bool runnable = false;
    Waits waits;

    // These two say what would be lost if the kernel's cycle were ended for lack of input: items on a queue
    // into the cycle, or an uncommitted push.
    const Queue *unread_entry = nullptr;
    bool holds_push = false;
};

using KernelStates = std::vector<KernelState>; // A kernel's index selects its state.

} // namespace danbi::runtime
