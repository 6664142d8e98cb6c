// How a run stands when it has come to rest: the `paused` message of docs/protocol.md.
#pragma once

#include "queues/port.h"

namespace danbi::runtime {

struct FiringState {
    const Kernel *kernel = nullptr;
    std::uint64_t number = never; // A hook has no number.
    std::uint64_t ticket = never;
    const char *wants = "time";
    const Queue *queue = nullptr;
    std::uint64_t count = 0;
    std::vector<OpenWindow> windows;
};

struct PauseState {
    static PauseState at_start() { return {"start", "paused before the first firing"}; }

    std::string reason;
    std::string message;
    const Kernel *kernel = nullptr;
    std::uint64_t breakpoint = never;
    std::uint64_t item = never;
    bool keeps_turn = false; // When stepping by operations, a kernel keeps the turn until it has committed.
    std::vector<FiringState> firings;
};

} // namespace danbi::runtime
