// Says what a kernel with a clock has lost, in the same words wherever a run's figures are listed.
#pragma once

#include "runtime/src/base/stats.h"
#include "runtime/src/base/text.h"

namespace danbi::launch {

// Gives "dropped 1,200 items, filled 3 items", or one of the two, or nothing.
inline std::string losses_text(const runtime::KernelStats &kernel)
{
    std::string text = kernel.dropped > 0 ? "dropped " + runtime::counted(kernel.dropped, "item") : "";
    if (kernel.filled > 0)
        text += (text.empty() ? "filled " : ", filled ") + runtime::counted(kernel.filled, "item");
    return text;
}

} // namespace danbi::launch
