// A stage with work, as a block kernel.
#include "block_work.gen.h"

#include "work.h"

danbi_status block_work_fire(const block_work_kernel *k, size_t n)
{
    // In locals, as the peer has them: the compiler must assume that a sleep changes *k.
    const uint64_t *in = k->in;
    uint64_t *out = k->out;
    const int64_t stage = k->params.stage;
    const workload load = {k->params.rounds, k->params.skewed, k->params.sleeps};
    for (size_t i = 0; i < n; ++i)
        out[i] = work_stage(load, stage, in[i]);
    return DANBI_OK;
}
