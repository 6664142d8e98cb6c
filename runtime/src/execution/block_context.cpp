#include "execution/block_context.h"

namespace danbi::runtime {

std::uint64_t BlockContext::conclude(danbi_status status, std::uint64_t firings)
{
    if (status != DANBI_DONE) {
        check(status);
        kernel.note_done(); // After danbi_fail_draining the run goes on, and the kernel must not fire again.
        return 0;
    }
    if (made_ == never)
        fail("a block kernel returned DANBI_DONE; return danbi_done_after(k, m) to say how many firings it "
             "made");
    else if (made_ > firings)
        fail(concat("danbi_done_after(k, ", made_, ") is more than the ", firings,
                    " firings of this call; pass at most n"));
    kernel.note_done();
    return made_ > firings ? 0 : made_;
}

danbi_status BlockContext::done_after(std::uint64_t count)
{
    if (job != Job::fire)
        return fail("danbi_done_after belongs in the fire function; in init, call danbi_set_firings");
    if (kernel.spec.parallel)
        return fail("danbi_done_after needs a sequential kernel; set parallel = false, or call "
                    "danbi_set_firings in init");
    made_ = std::min(count, never - 1);
    return DANBI_DONE;
}

} // namespace danbi::runtime
