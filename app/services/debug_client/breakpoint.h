// A breakpoint as users write it, and the protocol command that sets it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::debug_client {

struct Breakpoint {
    std::string target;  // the run's name for a kernel, or for the input that a queue feeds
    std::string trigger; // "firing 5", "full", "empty", or such as "if value > 3"
    std::string wire;    // the same in the protocol's words, after the ID

    bool is_at_a_kernel() const { return trigger.starts_with("firing"); }
    std::string text() const { return target + ' ' + trigger; }
    std::string command(std::uint64_t id) const { return "break " + std::to_string(id) + ' ' + wire; }
};

// Reads "KERNEL firing N", "QUEUE full", "QUEUE empty" or "QUEUE if CONDITION", where comparisons FIELD OP
// NUMBER are joined by && and ||, and grouped by parentheses. Throws a CommandError.
Breakpoint parse_breakpoint(const graphs::Plan &plan, std::string_view text);

} // namespace danbi::debug_client
