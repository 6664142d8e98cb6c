#include "graphs/model/kernel_state.h"

#include <algorithm>
#include <unordered_set>

namespace danbi::graphs {

KernelState state_of(const Kernel &kernel)
{
    if (!kernel.enabled)
        return KernelState::disabled;
    return kernel.bypass ? KernelState::bypassed : KernelState::enabled;
}

void set_state(Kernel &kernel, KernelState state)
{
    kernel.enabled = state != KernelState::disabled;
    kernel.bypass = state == KernelState::bypassed;
}

void toggle_state(Graph &graph, std::span<const ElementId> ids, KernelState state)
{
    const std::unordered_set<ElementId> chosen(ids.begin(), ids.end());
    const bool all_have_it = std::ranges::all_of(graph.kernels, [&](const Kernel &kernel) {
        return !chosen.contains(kernel.id) || state_of(kernel) == state;
    });
    for (Kernel &kernel : graph.kernels)
        if (chosen.contains(kernel.id))
            set_state(kernel, all_have_it ? KernelState::enabled : state);
}

} // namespace danbi::graphs
