// A stage with work, as a dynamic kernel.
#include "dynamic_work.gen.h"

#include "work.h"

danbi_status dynamic_work_fire(const dynamic_work_kernel *k)
{
    const uint64_t *item = danbi_reserve_pop(k->in, 1);
    uint64_t *result = item ? danbi_reserve_push(k->out, 1) : NULL;
    if (!result)
        return DANBI_DONE;
    *result =
        work_stage((workload){k->params.rounds, k->params.skewed, k->params.sleeps}, k->params.stage, *item);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
