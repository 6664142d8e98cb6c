// Counts the bits of each item, one for each trip round a feedback queue.
#include "bit_length.gen.h"

danbi_status bit_length_fire(const bit_length_kernel *k)
{
    task next = {0};
    const int ready = danbi_wait_any(k->pending, k->in);
    if (ready < 0)
        return DANBI_DONE;
    if (ready == 0) {
        next = *danbi_reserve_pop(k->pending, 1);
        danbi_commit_pop(k->pending);
    } else {
        next.rest = *danbi_reserve_pop(k->in, 1);
        danbi_commit_pop(k->in);
    }

    if (next.rest > 0) {
        task *again = danbi_reserve_push(k->again, 1);
        if (!again)
            return DANBI_DONE;
        *again = (task){.rest = next.rest / 2, .bits = (uint8_t)(next.bits + 1)};
        danbi_commit_push(k->again);
        return DANBI_OK;
    }
    int64_t *out = danbi_reserve_push(k->out, 1);
    if (!out)
        return DANBI_DONE;
    *out = next.bits;
    danbi_commit_push(k->out);
    return DANBI_OK;
}
