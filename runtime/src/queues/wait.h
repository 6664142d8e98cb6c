// Why a kernel cannot go on. The same record sets the alarm that will wake it, steers the scheduler,
// feeds deadlock detection and colours the overlay.
#pragma once

#include "queues/queue.h"

namespace danbi::runtime {

struct Wait {
    enum class Kind {
        items,
        description, // The kernel cannot be settled until `queue` is described.
        room,
        turn,   // An earlier firing of the same kernel must go first.
        fusion, // The kernel could fire, but holds back until it can carry a batch past `queue`.
        readable,
        writable,
        step, // Only a pause holds the kernel.
        host, // The host's thread that serves this port is asleep at `port`.
    };

    bool is_over() const { return watched && watched->load() >= position; }

    Kind kind;
    Queue *queue = nullptr;
    std::uint64_t count = 0;

    // These are set where only another thread's progress ends the wait. Closing and cancelling need no alarm,
    // since they always wake the kernel.
    const Position *watched = nullptr;
    Alarm *alarm = nullptr;
    std::uint64_t position = never;

    const Kernel *port = nullptr;
};

using Waits = std::vector<Wait>;

inline void set_alarms(const Waits &waits)
{
    for (const Wait &wait : waits)
        if (wait.alarm)
            wait.alarm->set(wait.position);
}

// Returns the protocol's word for what the wait is for.
const char *wanted_by(const Wait &wait);

} // namespace danbi::runtime
