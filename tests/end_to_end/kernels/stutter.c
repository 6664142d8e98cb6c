// Pushes each item x, one reservation at a time, x % 3 times.
#include "stutter.gen.h"

#include "jitter.h"

danbi_status stutter_fire(const stutter_kernel *k)
{
    const int64_t *in = danbi_reserve_pop(k->in, 1);
    if (!in)
        return DANBI_DONE;
    jitter(*in);
    if (*in % 3 == 2)
        danbi_keep_ticket(k->out);
    for (int64_t copies = *in % 3; copies > 0; --copies) {
        int64_t *out = danbi_reserve_push(k->out, 1);
        if (!out)
            return DANBI_DONE;
        *out = *in;
        danbi_commit_push(k->out);
    }
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
