#include "graphs/model/kernel_state.h"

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

} // namespace danbi::graphs
