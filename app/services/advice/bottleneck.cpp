#include "app/services/advice/bottleneck.h"

#include <algorithm>

namespace danbi::advice {

std::optional<Bottleneck> find_bottleneck(std::span<const KernelLoad> kernels, int workers)
{
    constexpr double saturated = 0.85, mostly_idle = 0.15, high_pressure = 0.5;
    if (kernels.empty())
        return std::nullopt;
    const auto highest = [&](auto measure) {
        return static_cast<std::size_t>(std::ranges::max_element(kernels, {}, measure) - kernels.begin());
    };

    // A blocking kernel has threads of its own. Any other is held back by being sequential only if there is a
    // second worker.
    const auto saturation = [&](const KernelLoad &kernel) {
        if (kernel.blocking)
            return kernel.workers / (kernel.parallel ? std::max(workers, 1) : 1);
        return kernel.parallel || workers <= 1 ? 0 : kernel.workers;
    };
    if (const std::size_t kernel = highest(saturation); saturation(kernels[kernel]) >= saturated)
        return Bottleneck{kernel, Bottleneck::Cause::saturation};

    double busy_workers = 0;
    for (const KernelLoad &kernel : kernels)
        busy_workers += kernel.workers;
    if (const std::size_t kernel = highest(&KernelLoad::pressure);
        busy_workers <= mostly_idle && kernels[kernel].pressure >= high_pressure)
        return Bottleneck{kernel, Bottleneck::Cause::outside};

    if (busy_workers == 0)
        return std::nullopt;
    return Bottleneck{highest(&KernelLoad::workers), Bottleneck::Cause::work};
}

} // namespace danbi::advice
