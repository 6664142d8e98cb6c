// Decides which kernels have a colour of their own. No two share one: in a graph with more kernels than
// colours, those that work least are all grey.
#pragma once

#include "app/services/launch/run_stats.h"

namespace danbi::studio {

class KernelColours {
public:
    static constexpr std::uint32_t count = 16, others = count;

    // A kernel keeps its colour until one without has worked clearly more, so that a run does not flicker.
    void follow(const launch::RunStats &totals);

    // Returns a number below `count`, or `others`.
    std::uint32_t of(std::size_t kernel) const;
    const std::vector<std::size_t> &owners() const { return owners_; } // Each colour belongs to this kernel.

private:
    std::vector<std::size_t> owners_;
};

} // namespace danbi::studio
