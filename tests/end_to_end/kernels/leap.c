// For each item x of `steps`, takes x % 4 + 1 items of `in` and pushes the last of them.
#include "leap.gen.h"

#include "jitter.h"

danbi_status leap_fire(const leap_kernel *k)
{
    const int64_t *step = danbi_reserve_pop(k->steps, 1);
    if (!step)
        return DANBI_DONE;
    jitter(*step);
    const size_t length = (size_t)*step % 4 + 1;
    const int64_t *in = danbi_reserve_pop(k->in, length);
    int64_t *out = in ? danbi_reserve_push(k->out, 1) : NULL;
    if (!out)
        return DANBI_DONE;
    *out = in[length - 1];
    danbi_commit_push(k->out);
    danbi_commit_pop(k->in);
    danbi_commit_pop(k->steps);
    return DANBI_OK;
}
