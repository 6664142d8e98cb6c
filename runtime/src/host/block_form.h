// Turns a dynamic source or sink into the parallel block kernel that it offers in <danbi/block_form.h>.
#pragma once

#include "execution/description.h"

namespace danbi::runtime {

// Leaves the kernel as it is unless it has a block form for its parameters.
void take_block_form(KernelDescription &kernel);

} // namespace danbi::runtime
