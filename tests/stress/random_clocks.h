// Makes clocks of a few kernels in one random graph in three, and keeps changing their paces. The queues'
// limits then rise and fall under the running graph, which must give the same items all the same.
#pragma once

#include "execution/kernel.h"

#include <random>

namespace danbi::test {

class RandomClocks {
public:
    RandomClocks(runtime::Description &description, std::uint64_t seed) : random_(seed)
    {
        const std::size_t clocks = random_() % 3 == 0 ? 1 + random_() % 2 : 0;
        for (std::size_t i = 0; i < clocks; ++i)
            description.kernels[random_() % description.kernels.size()].spec.clock = true;
    }

    void change_paces(runtime::Run &run)
    {
        constexpr double paces[]{0, 1, 300, 2000, 20'000, 1e9};
        for (const auto &kernel : run.kernels) {
            if (!kernel->spec.clock || kernel->is_proxy())
                continue;
            run.pacing.kernels[kernel->index].pace.store(paces[random_() % std::size(paces)]);
            run.pacing.kernels[kernel->index].can_wait.store(random_() % 4 > 0);
        }
    }

private:
    std::mt19937_64 random_;
};

} // namespace danbi::test
