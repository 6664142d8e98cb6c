// The sentences that say what a step did, or what blocked it.
#pragma once

#include "liveness/standing.h"
#include "stepping/gate.h"

namespace danbi::runtime {

std::string narrate(const Deed &deed);
std::string what_blocks(const Kernel &kernel, const Standing &standing);
std::string what_blocks_all(const class Run &run, const Standings &standings);

} // namespace danbi::runtime
