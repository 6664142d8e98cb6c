// The messages that a running program sends on --monitor-fd, as plain values. See docs/protocol.md.
#pragma once

#include "app/launch/run_stats.h"

#include <variant>

namespace danbi::launch {

inline constexpr int protocol_version = 1;

// The lines that a reader may send back.
inline constexpr std::string_view stop_command = "stop\n";
inline constexpr std::string_view cancel_command = "cancel\n";

struct Hello {
    int protocol = 0;
    std::string name;
    std::int64_t pid = 0;
};

struct Sample {
    RunStats stats;
};

struct QueueCapacity {
    std::string from; // "KERNEL.PORT"
    std::string to;
    std::uint64_t capacity = 0;
};

struct Grew {
    QueueCapacity queue;
};

struct Warning {
    std::string kernel; // empty if it concerns none
    std::string message;
};

struct Failure {
    std::string kernel;
    std::string message;
};

enum class Wants { items, room, ticket };

struct Wait {
    std::string kernel;
    std::string from;
    std::string to;
    Wants wants = Wants::items;
};

struct Deadlock {
    std::string message;
    std::vector<Wait> waits;
    std::optional<QueueCapacity> fix;
};

struct End {
    RunStats stats;
};

using Message = std::variant<Hello, Sample, Grew, Warning, Failure, Deadlock, End>;

// Nothing for a line that is malformed or of an unknown type.
std::optional<Message> parse_message(std::string_view line);

// Turns the bytes of the socket, cut anywhere, into messages.
class MessageReader {
public:
    // A longer line is skipped, so that a peer cannot exhaust memory.
    static constexpr std::size_t longest_line = std::size_t{64} << 20;

    std::vector<Message> feed(std::string_view bytes);

private:
    std::string line_;
    bool skipping_ = false;
};

} // namespace danbi::launch
