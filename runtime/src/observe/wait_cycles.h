// Finds the kernels that wait only for each other, and says what would get them going. It changes nothing.
//
// A blocked kernel points at each kernel that could end one of its waits. One that can reach a kernel that is
// not blocked may still go on. Among the rest, a wait cycle is a set that points only at itself, so it is
// found even while other parts of the graph are busy.
#pragma once

#include "observe/kernel_state.h"

namespace danbi::runtime {

class Run;
struct Cycle;

struct WaitCycle {
    enum class Remedy { grow, close_feedback, none };

    Remedy remedy = Remedy::none;
    std::vector<Kernel *> kernels;
    Queue *queue = nullptr;
    std::uint64_t needed = 0;   // This capacity of `queue` ends the present wait for room.
    std::uint64_t foreseen = 0; // This one also meets the readers' requests.
    Cycle *cycle = nullptr;
    std::string cause; // This says why there is no remedy.
};

struct WaitAnalysis {
    std::vector<WaitCycle> wait_cycles;
    bool others_go_on = false; // Some kernel outside the wait cycles can still move.
};

WaitAnalysis analyse_waits(Run &run, const KernelStates &states);

} // namespace danbi::runtime
