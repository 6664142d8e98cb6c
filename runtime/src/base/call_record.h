// What one call of a kernel's code works on. A crash is reported from this, and in a run with --debug the
// editor reads it through gdb, as plain bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace danbi::runtime {

struct CallWindow {
    // Only a run with --debug keeps a copy of what a firing has popped and committed.
    enum class Use : std::uint64_t { pops, pushes, has_popped };

    std::uint64_t queue = 0; // This is its index in the statistics.
    Use use = Use::pops;
    std::int64_t first = 0;  // Padding before the stream has negative numbers.
    std::uint64_t count = 0; // A commit moves this many items.
    std::uint64_t shown = 0; // There are this many at `items`, with those that are only peeked at.
    const char *items = nullptr;
};

struct CallRecord {
    enum class State : std::uint64_t { running, waiting, ended };

    std::uint64_t kernel = 0; // This is its index in the statistics.
    std::uint64_t first = 0;
    std::uint64_t firings = 0; // A hook makes none.
    const CallWindow *windows = nullptr;
    std::uint64_t window_count = 0;
    State state = State::ended;
    std::uint64_t is_followed = 0; // A debugger sets this to hear of each change of `state`.
};

// A debugger finds these two in a program: a thread's pointer to the record of its present call, and the
// function that a followed call passes after each change of its state.
inline constexpr const char *current_call_symbol = "danbi_current_call";
inline constexpr const char *call_changed_symbol = "danbi_followed_call_changed";

// Gives "firing 5" or "firings 5 to 9".
inline std::string firings_text(std::uint64_t first, std::uint64_t count)
{
    return count == 1 ? "firing " + std::to_string(first)
                      : "firings " + std::to_string(first) + " to " + std::to_string(first + count - 1);
}

// Tells a frame of a kernel's own code from those of the runtime, of generated code and of the system.
inline bool is_kernel_code(std::string_view function, std::string_view file)
{
    for (const std::string_view part : {"/include/danbi/", "/include/c++/", ".generated/", ".gen.h"})
        if (file.find(part) != file.npos)
            return false;
    const bool is_runtime = function.starts_with("danbi::") ||
                            (function.starts_with("danbi_") && !function.starts_with("danbi_prototypes::"));
    return !is_runtime && !function.empty() && !file.empty() && !file.starts_with("/usr/include/") &&
           !file.starts_with("/usr/lib/");
}

} // namespace danbi::runtime
