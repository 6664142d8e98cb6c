// A snapshot of what one kernel is doing and waiting for, for deadlock detection, stepping and statistics.
#pragma once

#include "queues/wait.h"

namespace danbi::runtime {

struct KernelState {
    // The caller holds the unit's lock.
    static KernelState of(Kernel &kernel);

    // A kernel is blocked if only another kernel can get it going. Waiting for a descriptor or for the start
    // does not count.
    bool is_blocked() const;
    bool waits_for(Wait::Kind kind) const;

    bool ended = false;
    bool busy = false;
    bool runnable = false;
    Waits waits;

    // For a kernel in a cycle, these say what would be lost if the cycle were ended as dry.
    const Queue *unread_entry = nullptr;
    bool holds_push = false;
};

using KernelStates = std::vector<KernelState>;

} // namespace danbi::runtime
