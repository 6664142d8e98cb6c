// The sentences that say what a step did, or what blocked it.
#pragma once

#include "execution/gate.h"
#include "observe/kernel_state.h"

namespace danbi::runtime {

std::string narrate(const StepEvent &event);
std::string what_blocks(const Kernel &kernel, const KernelState &state);
std::string what_blocks_all(const class Run &run, const KernelStates &states);

} // namespace danbi::runtime
