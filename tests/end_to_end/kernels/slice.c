// Passes the items from `from` up to `to` of a rising stream, and then ends.
#include "slice.gen.h"

danbi_status slice_fire(const slice_kernel *k)
{
    const int64_t *in = danbi_reserve_pop(k->in, 1);
    if (!in || *in >= k->params.to)
        return DANBI_DONE;
    if (*in >= k->params.from) {
        int64_t *out = danbi_reserve_push(k->out, 1);
        if (!out)
            return DANBI_DONE;
        *out = *in;
        danbi_commit_push(k->out);
    }
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
