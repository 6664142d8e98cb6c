// The sum of the one-pole filter, as a dynamic kernel.
#include "accumulate.gen.h"

danbi_status accumulate_fire(const accumulate_kernel *k)
{
    const float *in = danbi_reserve_pop(k->in0, 1);
    const float *back = in ? danbi_reserve_pop(k->in1, 1) : NULL;
    float *out = back ? danbi_reserve_push(k->out, 1) : NULL;
    if (!out)
        return DANBI_DONE;
    *out = *in + *back;
    danbi_commit_pop(k->in0);
    danbi_commit_pop(k->in1);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
