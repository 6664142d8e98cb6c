// The messages that a running program sends to its viewers, as plain values. See docs/protocol.md.
#pragma once

#include "app/services/launch/kernel_call.h"
#include "app/services/launch/run_stats.h"
#include "runtime/src/base/assignments.h"

#include <variant>

namespace danbi::launch {

inline constexpr int protocol_version = 1;

using param_value::Assignment;

// Values are text, as the command `set` takes them.
struct LiveParam {
    std::string name, type;
    std::optional<std::string> value; // absent until its kernel is settled
    std::optional<double> min, max;
    std::vector<std::string> choices;
    std::string note;
};

struct Hello {
    int protocol = 0;
    std::string name;
    std::int64_t pid = 0;
    std::vector<std::string> threads;     // the workers, then the threads of blocking kernels
    std::vector<LiveParam> params;        // the graph's, then those that have a dot in their names
    std::vector<std::int64_t> debug_pids; // with --debug: the process, or the ranks on its machine
};

// A peer chooses the name, so it must not be trusted as a path.
struct GraphFile {
    std::string name;
    std::string text;
};

struct GraphFiles {
    std::vector<GraphFile> files; // the graph file first
};

struct Call {
    static constexpr std::uint32_t stall = 0xFFFFFFFF;

    std::uint64_t start = 0;    // in ns since the first firing
    std::uint32_t duration = 0; // in ns
    std::uint32_t kernel = 0;   // an index into RunStats::kernels, or `stall`
};

// The indices are as the peer sent them: check them before use.
struct Calls {
    std::uint32_t thread = 0; // an index into Hello::threads
    std::vector<Call> calls;
    std::uint64_t dropped = 0; // of all threads, so far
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
    std::optional<KernelCall> call; // of a crash in a firing
};

// A deadlock has only the first three.
enum class Wants { items, room, ticket, descriptor, time, step };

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

// An open reservation. Items are numbered from 0 at the start of the run.
struct Window {
    enum class Side { pop, push };

    std::string to; // names the queue
    Side side = Side::pop;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::uint64_t shown = 0; // `count`, and the peeked items after them
};

struct Firing {
    std::string kernel;
    std::optional<std::uint64_t> number; // a hook has none
    std::optional<std::uint64_t> ticket;
    Wants wants = Wants::step;
    std::string to; // the queue that it waits at, or empty
    std::uint64_t count = 0;
    std::vector<Window> windows;
};

struct Paused {
    enum class Reason { pause, start, step, breakpoint, blocked };

    Reason reason = Reason::pause;
    std::string message;
    std::string kernel;
    std::optional<std::uint64_t> breakpoint;
    std::optional<std::uint64_t> item; // that met the breakpoint's condition
    std::vector<Firing> firings;
    RunStats stats;
};

struct Resumed {};

struct Items {
    std::string to;
    std::uint64_t first = 0;
    std::string bytes;
};

struct Probe {
    std::uint64_t id = 0;
    std::uint64_t first = 0;
    std::string bytes;
    std::size_t part = 0;              // of a sweep: which of its queues
    std::optional<std::uint64_t> edge; // of a sweep: the item that has triggered it
};

struct Changed {
    std::vector<Assignment> values; // all live parameters whose value is now different
    bool is_answer = false;         // this viewer's own `set` was taken
};

struct Refused {
    std::string message;
    std::string command; // the first word of what was refused
};

struct End {
    RunStats stats;
};

using Message = std::variant<Hello, Sample, Grew, Warning, Failure, Deadlock, End, GraphFiles, Calls, Paused,
                             Resumed, Items, Probe, Refused, Changed>;

// The line, without its newline, that changes these parameters together.
inline std::string set_command(const std::vector<Assignment> &values)
{
    std::string line = "set";
    for (const auto &[name, value] : values)
        line += ' ' + param_value::assignment_text(name, value);
    return line;
}

// Nothing for a line that is malformed or of an unknown type.
std::optional<Message> parse_message(std::string_view line);

// Turns the bytes of the socket, cut anywhere, into messages.
class MessageReader {
public:
    // A longer line is skipped, so that a peer cannot exhaust memory.
    static constexpr std::size_t longest_line = std::size_t{64} << 20;

    std::vector<Message> feed(std::string_view bytes);
    // Feeds what has arrived on the socket, without waiting, and notes whether the other end has closed it.
    std::vector<Message> receive(int socket);
    bool is_closed() const { return is_closed_; }

private:
    std::string line_;
    bool skipping_ = false, is_closed_ = false;
};

} // namespace danbi::launch
