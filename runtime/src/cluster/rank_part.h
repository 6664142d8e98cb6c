// Which rank each kernel runs on, and so the part of the graph that this rank runs.
#pragma once

#include "execution/local_part.h"

namespace danbi::runtime {

struct Home {
    std::size_t rank;
    bool offloads; // Other ranks may make some of the kernel's firings.
};

class RankPart final : public LocalPart {
public:
    RankPart(std::size_t rank, std::vector<Home> homes) : rank(rank), homes(std::move(homes)) {}

    static const RankPart &of(const Run &run);

    bool is_local(KernelId kernel) const override { return homes[kernel].rank == rank; }
    bool is_first() const override { return rank == 0; }
    bool offloads(KernelId kernel) const override { return homes[kernel].offloads; }
    std::unique_ptr<Kernel> make_proxy(Run &run, KernelDescription &description) const override;
    std::uint64_t least_capacity(const Run &run, std::size_t queues, std::size_t item_size,
                                 std::uint64_t firing) const override;
    const char *why_not_probed() const override;

    const std::size_t rank;
    const std::vector<Home> homes; // There is one for each kernel.
};

std::size_t rank_of(const Kernel &kernel);

} // namespace danbi::runtime
