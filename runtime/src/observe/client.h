// One viewer, and what it has asked to be shown.
#pragma once

#include "observe/connection.h"
#include "observe/probe.h"

#include <deque>
#include <map>

namespace danbi::runtime {

struct Client {
    Client(int socket, bool owns_run) : link(socket), owns_run(owns_run) {}

    Connection link;
    const bool owns_run;              // it started the run, which must not outlive it
    std::deque<std::string> commands; // that wait for a pause or a step to be answered
    std::map<std::uint64_t, Probe> probes;
    bool steers = false; // it has paused, stepped or set a breakpoint
    bool wants_calls = false;
    std::uint64_t calls_missed = 0;
};

} // namespace danbi::runtime
