// A client of the protocol, such as the editor or `danbi debug`, with what it has asked for.
#pragma once

#include "observe/connection.h"
#include "observe/sweep.h"

#include <deque>
#include <map>

namespace danbi::runtime {

struct Client {
    Client(int socket, bool owns_run) : connection(socket), owns_run(owns_run) {}

    Connection connection;
    const bool owns_run;              // The client that started the run cancels it by leaving.
    std::deque<std::string> commands; // These wait while a pause or a step is unanswered.
    std::map<std::uint64_t, Probe> probes;
    std::map<std::uint64_t, Sweep> sweeps; // They share their numbers with the probes.
    bool controls_run = false;             // The client has paused, stepped or set a breakpoint.
    bool wants_calls = false;
    std::uint64_t calls_missed = 0;
};

} // namespace danbi::runtime
