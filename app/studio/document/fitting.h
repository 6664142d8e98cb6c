// Sets up a new library kernel: for its preset, and for the types of the wires that it is put on.
#pragma once

#include "graphs/file/pack.h"

namespace danbi::studio {

// Each is empty where no wire is to end.
struct WireTypes {
    std::string input, output;
};

// `preset` may be null. Where no item type suits both wires, the input's counts.
void set_up_kernel(graphs::Kernel &kernel, const graphs::PackKernel &library,
                   const graphs::PackPreset *preset, const WireTypes &wires);

} // namespace danbi::studio
