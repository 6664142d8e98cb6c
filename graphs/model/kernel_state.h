// Whether a kernel runs, as its `enabled` and `bypass` say together.
#pragma once

#include "graphs/model/graph.h"

#include <span>

namespace danbi::graphs {

enum class KernelState { enabled, disabled, bypassed };

// A kernel that has both keys is disabled.
KernelState state_of(const Kernel &kernel);

void set_state(Kernel &kernel, KernelState state);

// Gives the kernels among `ids` this state, or enables them if all have it already.
void toggle_state(Graph &graph, std::span<const ElementId> ids, KernelState state);

} // namespace danbi::graphs
