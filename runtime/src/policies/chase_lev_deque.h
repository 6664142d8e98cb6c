// The deque of Chase and Lev (SPAA 2005): its owner pushes and pops at one end, and thieves take from the
// other. It never grows, since it holds each kernel at most once. Every atomic is sequentially consistent.
#pragma once

#include "base/waiting.h"
#include "policies/policy.h"

namespace danbi::runtime {

class ChaseLevDeque {
public:
    explicit ChaseLevDeque(std::size_t capacity) : slots_(capacity + 1) {}

    void push(KernelId kernel)
    {
        const std::int64_t bottom = bottom_.load();
        slot(bottom).store(kernel);
        bottom_.store(bottom + 1);
    }

    KernelId pop()
    {
        const std::int64_t bottom = --bottom_;
        std::int64_t top = top_.load();
        if (top < bottom)
            return slot(bottom).load();
        // The owner and the thieves race for the last kernel, and whoever moves the top wins it.
        const bool won = top == bottom && top_.compare_exchange_strong(top, top + 1);
        bottom_.store(bottom + 1);
        return won ? slot(bottom).load() : no_kernel;
    }

    // Returns no_kernel if the deque is empty, or if another thief was faster.
    KernelId steal()
    {
        std::int64_t top = top_.load();
        if (top >= bottom_.load())
            return no_kernel;
        const KernelId kernel = slot(top).load();
        return top_.compare_exchange_strong(top, top + 1) ? kernel : no_kernel;
    }

private:
    std::atomic<KernelId> &slot(std::int64_t position)
    {
        return slots_[static_cast<std::size_t>(position) % slots_.size()];
    }

    std::vector<std::atomic<KernelId>> slots_;
    alignas(cache_line) std::atomic<std::int64_t> top_{0};
    alignas(cache_line) std::atomic<std::int64_t> bottom_{0};
};

} // namespace danbi::runtime
