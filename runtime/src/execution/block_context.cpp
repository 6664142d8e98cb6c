#include "execution/block_context.h"

#include "execution/kernel.h"

namespace danbi::runtime {

std::uint64_t BlockContext::fire(std::uint64_t first, std::uint64_t firings)
{
    if (kernel.has_said_done() || kernel.run.cancelled())
        return 0;
    set_field(offsetof(KernelHead, first), first);
    job = Job::fire;
    offered_ = firings;
    made_ = never;
    kernel.enter_code();
    const danbi_status status =
        call_kernel<danbi_status(const void *, std::size_t)>(kernel.function.fire, fields(), firings);
    kernel.leave_code(Job::fire);
    if (status == DANBI_OK)
        return firings;
    if (status != DANBI_DONE) {
        check(status);
        return 0;
    }
    if (made_ == never)
        fail("a block kernel returned DANBI_DONE; return danbi_done_after(k, m) to say how many firings it "
             "made");
    kernel.note_done();
    return made_ == never ? 0 : made_;
}

danbi_status BlockContext::done_after(std::uint64_t count)
{
    if (job != Job::fire)
        return fail("danbi_done_after belongs in the fire function; in init, call danbi_set_firings");
    if (kernel.spec.parallel)
        return fail("danbi_done_after needs a sequential kernel; set parallel = false, or call "
                    "danbi_set_firings in init");
    if (count > offered_)
        return fail(concat("danbi_done_after(k, ", count, ") is more than the ", offered_,
                           " firings of this call; pass at most n"));
    made_ = count;
    return DANBI_DONE;
}

} // namespace danbi::runtime
