// Groups the kernels of a run into the units that workers take work from.
#pragma once

#include "engine/netlist.h"

namespace danbi::runtime {

class Run;

// The kernels are connected. Also makes the crews.
void form_units(Run &run, const Netlist &netlist);

} // namespace danbi::runtime
