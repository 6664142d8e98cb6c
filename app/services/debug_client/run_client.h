// The terminal's end of the protocol. One thread waits here for the run, the user's next line and Ctrl-C.
#pragma once

#include "app/services/launch/protocol.h"
#include "runtime/src/base/descriptor.h"

#include <chrono>
#include <csignal>
#include <deque>

namespace danbi::debug_client {

class RunClient {
public:
    using Deadline = std::optional<std::chrono::steady_clock::time_point>;

    struct Event {
        enum class Kind { message, input, interrupt, timeout, closed };

        Kind kind = Kind::closed;
        launch::Message message;
    };

    // Takes the socket over. From now on SIGINT is an event, and no longer ends this process.
    explicit RunClient(int socket);
    ~RunClient();

    int socket() const { return socket_.get(); }
    void send(std::string_view command) const;

    // `also_watched` is the descriptor of the input, or -1.
    Event next(Deadline deadline = {}, int also_watched = -1);

    void forget_interrupts() const;

private:
    runtime::Descriptor socket_, interrupts_;
    sigset_t mask_before_{};
    launch::MessageReader reader_;
    std::deque<launch::Message> unread_;
};

} // namespace danbi::debug_client
