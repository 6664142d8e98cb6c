// A snapshot of what one kernel is doing and waiting for, for deadlock detection, stepping and statistics.
#pragma once

#include "queues/wait.h"

namespace danbi::runtime {

struct KernelState {
    // Under the kernel's lock.
    static KernelState of(Kernel &kernel);

    // Only another kernel can get it going. Waiting for a descriptor, or for the start, is not that.
    bool is_blocked() const;
    bool waits_for(Wait::Kind kind) const;

    bool ended = false;
    bool busy = false;
    bool runnable = false;
    Waits waits;

    // In a cycle, what would be lost if it were declared dry.
    const Queue *unread_entry = nullptr;
    bool holds_push = false;
};

using KernelStates = std::vector<KernelState>; // by kernel

} // namespace danbi::runtime
