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

    // After a commit by `committer`, under its lock: what has happened, if the run should pause.
    std::optional<std::string> check(const Kernel &committer);

    std::uint64_t id = 0;
    Kind kind = Kind::firing;
    const Kernel *kernel = nullptr; // of Kind::firing
    std::uint64_t firing = 0;
    const Queue *queue = nullptr; // of the other kinds
    ItemTest test;
    std::uint64_t seen = 0;       // the position of the watched end of the queue, as last checked
    std::uint64_t met_by = never; // the item that last passed `test`, counted as viewers count
};

} // namespace danbi::runtime
