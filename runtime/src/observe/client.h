// A client of the protocol, such as the editor or `danbi debug`, with what it has asked for.
#pragma once

#include "base/clock.h"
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
    bool only_sets = false; // All its commands were `set`, as those of `danbi set` are. It is no viewer.
    bool has_spoken = false;
    const Nanos joined_at = now();
    Nanos set_held_since = 0; // Its next command is a `set` that awaits the run's start.
    std::map<std::string, std::string> unsent_values; // A slow client is told only the latest of each.
    bool wants_calls = false;
    std::uint64_t calls_missed = 0;
};

} // namespace danbi::runtime
