// The trivial pipeline as block kernels.
#include "block_first.gen.h"
#include "block_second.gen.h"
#include "block_third.gen.h"

#include "stages.h"

static inline danbi_status apply(uint64_t stage(uint64_t), const uint64_t *in, uint64_t *out, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        out[i] = stage(in[i]);
    return DANBI_OK;
}

danbi_status block_first_fire(const block_first_kernel *k, size_t n)
{
    return apply(first_stage, k->in, k->out, n);
}

danbi_status block_second_fire(const block_second_kernel *k, size_t n)
{
    return apply(second_stage, k->in, k->out, n);
}

danbi_status block_third_fire(const block_third_kernel *k, size_t n)
{
    return apply(third_stage, k->in, k->out, n);
}
