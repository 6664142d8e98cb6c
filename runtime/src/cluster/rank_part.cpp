#include "cluster/rank_part.h"

#include "cluster/proxy_kernel.h"

namespace danbi::runtime {

const RankPart &RankPart::of(const Run &run)
{
    return static_cast<const RankPart &>(*run.settings.part);
}

std::size_t rank_of(const Kernel &kernel)
{
    return RankPart::of(kernel.run).homes[kernel.index].rank;
}

std::unique_ptr<Kernel> RankPart::make_proxy(Run &run, KernelDescription &description) const
{
    return std::make_unique<ProxyKernel>(run, description);
}

// A queue across ranks also holds the items that are on their way, and those whose credit has not come back.
std::uint64_t RankPart::least_capacity(const Run &run, std::size_t queues, std::size_t item_size,
                                       std::uint64_t firing) const
{
    constexpr std::uint64_t windows = 8;
    const std::uint64_t plenty = run.settings.memory_limit / 4 / queues / item_size;
    return std::min(std::max(4 * run.settings.tuning.transfer_bytes / item_size, firing * windows), plenty);
}

const char *RankPart::why_not_probed() const
{
    return "do not pass rank 0, where they could be shown";
}

} // namespace danbi::runtime
