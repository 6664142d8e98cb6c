// Why a kernel cannot go on. The same record sets the alarm that will wake it, steers the scheduler,
// feeds deadlock detection and colours the overlay.
#pragma once

#include "queues/queue.h"

namespace danbi::runtime {

struct Wait {
    enum class Kind {
        items,
        room,
        turn,     // behind an earlier firing of the same kernel
        fusion,   // it could fire, but holds back until it can carry a batch past `queue`
        readable, // a descriptor
        writable,
        step, // only a pause holds it
        host, // the host's thread that serves this port sleeps at `port`
    };

    bool is_over() const { return watched && watched->load() >= position; }

    Kind kind;
    Queue *queue = nullptr;
    std::uint64_t count = 0; // items asked for

    // Set where only another thread's progress ends the wait. Closing and cancelling need no alarm: they
    // always tell the kernel.
    const Position *watched = nullptr;
    Alarm *alarm = nullptr;
    std::uint64_t position = never;

    const Kernel *port = nullptr;
};

using Waits = std::vector<Wait>;

// As the protocol names it.
const char *wanted_by(const Wait &wait);

} // namespace danbi::runtime
