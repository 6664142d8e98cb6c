// A condition on which a run pauses.
#pragma once

#include "queues/queue.h"

#include <functional>
#include <optional>

namespace danbi::runtime {

using ItemTest = std::function<bool(const char *item)>;

// Compares the number of `type` at `offset` in an item with `value`, as in "f32", ">", "3". Throws Error.
ItemTest item_test(std::size_t item_size, std::size_t offset, std::string_view type,
                   std::string_view comparison, std::string_view value);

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
    std::uint64_t seen = 0;       // The watched end of the queue was here at the last check.
    std::uint64_t met_by = never; // The item with this number was the last to pass `test`.
};

} // namespace danbi::runtime
