// Whether a kernel runs, as its `enabled` and `bypass` say together.
#pragma once

#include "graphs/model/graph.h"

namespace danbi::graphs {

enum class KernelState { enabled, disabled, bypassed };

// A kernel that has both keys is disabled.
KernelState state_of(const Kernel &kernel);

void set_state(Kernel &kernel, KernelState state);

} // namespace danbi::graphs
