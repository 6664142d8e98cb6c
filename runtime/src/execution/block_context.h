// What the code of a block kernel gets as `k`, and the one place that calls its fire function.
#pragma once

#include "execution/kernel.h"

namespace danbi::runtime {

class BlockContext final : public Context {
public:
    using Context::Context;

    // Calls the kernel, whose windows have been set, and returns the firings that it made.
    std::uint64_t fire(std::uint64_t first, std::uint64_t firings, bool trusts_float_mode = false)
    {
        if (kernel.has_said_done() || kernel.run.cancelled())
            return 0;
        if (tracked) [[unlikely]]
            return fire_for_debugger(first, firings);
        return call(first, firings, trusts_float_mode);
    }

    // A compiled loop calls the kernel itself, between these two. It may offer the firings in many calls, and
    // conclude() takes the result of one that offered `firings`.
    void begin(std::uint64_t first)
    {
        set_field(offsetof(KernelHead, first), first);
        job = Job::fire;
        made_ = never;
    }
    void offer(std::uint64_t firings) { offered_ = firings; }
    std::uint64_t conclude(danbi_status status, std::uint64_t firings);

    void run_hook(Job hook)
    {
        job = hook;
        check(call_hook(hook));
    }
    danbi_status done_after(std::uint64_t count);

    void describe_call(CallRecord &record, std::vector<CallWindow> &windows) const override;

private:
    [[gnu::always_inline]] std::uint64_t call(std::uint64_t first, std::uint64_t firings,
                                              bool trusts_float_mode)
    {
        begin(first);
        offer(firings);
        if (!trusts_float_mode)
            kernel.enter_code();
        const danbi_status status =
            call_kernel<danbi_status(const void *, std::size_t)>(kernel.function.fire, fields(), firings);
        if (!trusts_float_mode)
            kernel.leave_code(Job::fire);
        return status == DANBI_OK ? firings : conclude(status, firings);
    }

    std::uint64_t fire_for_debugger(std::uint64_t first, std::uint64_t firings);
    void move_windows(std::ptrdiff_t firings);

    std::uint64_t offered_ = 0;  // The present call may make this many firings.
    std::uint64_t made_ = never; // danbi_done_after has reported this many.
};

} // namespace danbi::runtime
