// What the code of a block kernel gets as `k`, and the one place that calls its fire function.
#pragma once

#include "execution/context.h"
#include "queues/queue.h"

namespace danbi::runtime {

class BlockContext final : public Context {
public:
    using Context::Context;

    // Calls the kernel, whose windows have been set, and returns the firings that it made.
    std::uint64_t fire(std::uint64_t first, std::uint64_t firings);

    void run_hook(Job hook)
    {
        job = hook;
        check(call_hook(hook));
    }
    danbi_status done_after(std::uint64_t count);

private:
    std::uint64_t offered_ = 0;  // The present call may make this many firings.
    std::uint64_t made_ = never; // danbi_done_after has reported this many.
};

} // namespace danbi::runtime
