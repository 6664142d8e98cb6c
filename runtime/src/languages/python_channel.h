// The runtime's end of a socket to one thread of a Python kernel's interpreter. It carries one call at a
// time. The other end is runtime/python/danbi_kernel/channel.py, which says what each message holds.
#pragma once

#include "base/descriptor.h"
#include "queues/mirrored_memory.h"

#include <span>
#include <string>

namespace danbi::runtime {

// The first word of a message to the interpreter is one of these.
enum class ToPython : std::int64_t { answer, map, init, fire, check_change, change, finish };

// The first word of a message from it is one of these.
enum class FromPython : std::int64_t {
    returned,
    failed,
    failed_draining,
    interrupted,
    warn,
    reserve,
    reserve_some,
    commit,
    keep_ticket,
    consume_ticket,
    expect_items,
    wait_any,
    wait_fd,
    signal_of,
    describe,
    set_firings,
    done_after,
    run_state,
    change_is_due,
    open_output,
    discard_output,
    claim_input,
    latency,
    set_pace,
    can_wait,
    count_dropped,
    count_filled,
};

struct PythonRequest {
    FromPython kind = {};
    std::int64_t port = 0;
    std::uint64_t first = 0, second = 0;
    std::string text;
    Descriptor descriptor;
};

// Sends one message. If the interpreter has gone, the next receive tells.
void send_message(int socket, std::span<const std::int64_t> words, std::span<const int> descriptors = {});

// A misuse leaves a firing's fiber without running destructors, so all that a call owns is kept here.
class PythonChannel {
public:
    PythonChannel(Descriptor socket, std::size_t ports);

    void begin(ToPython kind) { words_.assign(1, static_cast<std::int64_t>(kind)); }
    void add(std::uint64_t word) { words_.push_back(static_cast<std::int64_t>(word)); }
    void add_bytes(const void *bytes, std::size_t size); // The last word is filled up with zeros.
    void send(int descriptor = -1);

    // Adds the window's offset in the port's memory and its number of items. If the interpreter has not
    // mapped that memory yet, it is told how. Throws Error.
    void add_window(std::size_t port, const void *items, std::size_t count, std::size_t item_size);

    // An output's window that lay in no queue, such as one of a batch from another rank, gets its items here.
    void copy_back(std::size_t port) const;

    enum class Received { request, nothing_yet, end };
    Received receive(); // It waits for a tenth of a second at most.

    void hang_up() const;

    PythonRequest request; // This is the one that was received last.
    bool is_taken = false; // The kernel's lock guards this.

private:
    struct Port {
        std::uint64_t mapped_id = 0;
        std::unique_ptr<MirroredMemory> copy;
        std::span<char> copied;
    };

    void announce(std::size_t port, const MirroredMemory &memory) const;

    Descriptor socket_;
    std::vector<Port> ports_;
    std::vector<std::int64_t> words_;
    std::vector<char> received_;
};

} // namespace danbi::runtime
