// A stage with work, as a block kernel.
#include "block_work.gen.h"

#include "work.h"

danbi_status block_work_fire(const block_work_kernel *k, size_t n)
{
    const workload load = {k->params.rounds, k->params.skewed, k->params.sleeps};
    for (size_t i = 0; i < n; ++i)
        k->out[i] = work_stage(load, k->params.stage, k->in[i]);
    return DANBI_OK;
}
