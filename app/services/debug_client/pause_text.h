// A pause in words, the same in the terminal and in the editor.
#pragma once

#include "app/services/launch/protocol.h"

namespace danbi::debug_client {

// "#3", or "hook".
std::string number_text(const launch::Firing &firing);

// Firings of one kernel that wait for the same, one behind the other. A parallel kernel may have dozens.
struct FiringGroup {
    const launch::Firing *first = nullptr;
    const launch::Firing *last = nullptr;
    std::size_t size = 1;

    std::string numbers() const; // "#3", or "#3 to #9"
    std::string tickets() const; // "ticket 2", "tickets 2 to 8", or empty
};

std::vector<FiringGroup> group_firings(const launch::Paused &pause);

// "is paused", "waits for 4 items at merge.in" and so on.
std::string wait_text(const launch::Firing &firing);

// "pops items 4 to 7 of merge.in and peeks to 9; pushes item 2 into write.in". Empty if it holds none.
std::string windows_text(const launch::Firing &firing);

// A range of one queue's items that a firing has reserved.
struct Claim {
    enum class Kind { popped, peeked, pushed };

    Kind kind = Kind::popped;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::string holder; // "merge #3"

    bool covers(std::uint64_t item) const { return item >= first && item < end; }
};

// Those that pop come first.
std::vector<Claim> claims_on(const launch::Paused &pause, std::string_view input);

// "reserved by merge #3, peeked by merge #2". Empty if no claim covers the item.
std::string claims_text(const std::vector<Claim> &claims, std::uint64_t item);

// Null if the run has no such queue.
const launch::QueueStats *queue_into(const launch::RunStats &stats, std::string_view input);

} // namespace danbi::debug_client
