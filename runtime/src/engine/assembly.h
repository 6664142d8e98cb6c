// Turns a description into the kernels, queues, cycles and units of a run.
#pragma once

#include "engine/netlist.h"

namespace danbi::runtime {

class Run;

// The description must outlive the run. A kernel that still waits to be settled gets queues that suit rates
// of 1, and a unit of its own. Throws Error.
void assemble(Run &run, Description &description, const Netlist &netlist);

// Fits the queues and units to kernels that have been settled or skipped since, while others may be running.
// No deadlock review may run meanwhile. It throws Error before it has changed either.
void assemble_late(Run &run, Description &description, const Netlist &netlist,
                   const std::vector<KernelId> &wave);

} // namespace danbi::runtime
