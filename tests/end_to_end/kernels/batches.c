// The length of each batch of `size` items, the short last one too, and from `finish` a closing 0.
#include "batches.gen.h"

static bool push(const batches_kernel *k, size_t length)
{
    int64_t *out = danbi_reserve_push(k->out, 1);
    if (out) {
        *out = (int64_t)length;
        danbi_commit_push(k->out);
    }
    return out != NULL;
}

danbi_status batches_fire(const batches_kernel *k)
{
    size_t length;
    if (!danbi_reserve_pop_up_to(k->in, (size_t)k->params.size, &length))
        return DANBI_DONE;
    danbi_commit_pop(k->in);
    return push(k, length) ? DANBI_OK : DANBI_DONE;
}

danbi_status batches_finish(const batches_kernel *k)
{
    push(k, 0);
    return DANBI_OK;
}
