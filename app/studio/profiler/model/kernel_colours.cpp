#include "app/studio/profiler/model/kernel_colours.h"

#include <algorithm>
#include <numeric>

namespace danbi::studio {

void KernelColours::follow(const launch::RunStats &totals)
{
    const std::vector<launch::KernelStats> &kernels = totals.kernels;
    if (owners_.size() != std::min<std::size_t>(kernels.size(), count) ||
        std::ranges::any_of(owners_, [&](std::size_t owner) { return owner >= kernels.size(); })) {
        owners_.resize(std::min<std::size_t>(kernels.size(), count));
        std::iota(owners_.begin(), owners_.end(), 0);
    }
    const auto work = [&](std::size_t kernel) { return kernels[kernel].work_seconds; };
    for (std::size_t kernel = 0; kernel < kernels.size(); ++kernel)
        if (std::size_t &weakest = *std::ranges::min_element(owners_, {}, work);
            work(kernel) > 1.5 * work(weakest) && of(kernel) == others)
            weakest = kernel;
}

std::uint32_t KernelColours::of(std::size_t kernel) const
{
    const auto found = std::ranges::find(owners_, kernel);
    return found == owners_.end() ? others : static_cast<std::uint32_t>(found - owners_.begin());
}

} // namespace danbi::studio
