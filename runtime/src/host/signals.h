// The process's signal handlers only record what happened and wake the supervisor, which does the rest.
#pragma once

#include "base/waiting.h"

#include <array>
#include <span>

namespace danbi::runtime {

class Kernel;
class Worker;

struct Crash {
    std::span<void *const> frames() const { return std::span(addresses).first(depth); }

    const Kernel *kernel = nullptr; // It is null for a crash outside kernel code.
    const Worker *worker = nullptr;
    const char *cause = "";
    std::array<void *, 64> addresses{};
    std::size_t depth = 0;
};

// Exactly one of these must exist for as long as kernels may run.
class Signals {
public:
    // A rank also takes SIGUSR1 for Ctrl-C, since mpirun passes that one on and leaves the ranks alive.
    Signals(const Doorbell &doorbell, bool is_rank);
    ~Signals();
    Signals(const Signals &) = delete;
    Signals &operator=(const Signals &) = delete;

    // Counts how often Ctrl-C, SIGTERM or SIGHUP has come.
    int interrupts() const;

    // Says whether the parent has sent SIGTERM, as mpirun does shortly before it kills a rank.
    bool parent_gave_notice() const;

    // Gives null unless a thread has crashed. That thread has printed one line, and waits. It ends the
    // process itself if the supervisor does not within a few seconds, as it cannot if the thread held a lock.
    const Crash *crash() const;
};

} // namespace danbi::runtime
