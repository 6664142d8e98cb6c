// The trivial pipeline as dynamic kernels: every firing reserves and commits one item.
#include "dynamic_first.gen.h"
#include "dynamic_second.gen.h"
#include "dynamic_third.gen.h"

#include "stages.h"

static inline danbi_status apply(uint64_t stage(uint64_t), dynamic_first_in_port in,
                                 dynamic_first_out_port out)
{
    const uint64_t *item = danbi_reserve_pop(in, 1);
    uint64_t *result = item ? danbi_reserve_push(out, 1) : NULL;
    if (!result)
        return DANBI_DONE;
    *result = stage(*item);
    danbi_commit_pop(in);
    danbi_commit_push(out);
    return DANBI_OK;
}

danbi_status dynamic_first_fire(const dynamic_first_kernel *k)
{
    return apply(first_stage, k->in, k->out);
}

danbi_status dynamic_second_fire(const dynamic_second_kernel *k)
{
    return apply(second_stage, k->in, k->out);
}

danbi_status dynamic_third_fire(const dynamic_third_kernel *k)
{
    return apply(third_stage, k->in, k->out);
}
