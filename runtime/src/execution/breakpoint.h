// A condition on which a run pauses.
#pragma once

#include "execution/item_numbers.h"
#include "queues/queue.h"

#include <optional>

namespace danbi::runtime {

struct Breakpoint {
    enum class Kind { firing, full, empty, item };

    // Returns what has happened, if the run should pause. It is called after each commit, under the unit's
    // lock.
    std::optional<std::string> check(const Kernel &committer);

    std::uint64_t id = 0;
    Kind kind = Kind::firing;
    const Kernel *kernel = nullptr; // Only Kind::firing has a kernel.
    std::uint64_t firing = 0;
    const Queue *queue = nullptr; // The other kinds have a queue.
    ItemTest test;
    std::string condition;        // Other ranks make their own test from this; see item_condition.
    std::uint64_t seen = 0;       // The watched end of the queue was here at the last check.
    std::uint64_t met_by = never; // The item with this number was the last to pass `test`.
};

} // namespace danbi::runtime
