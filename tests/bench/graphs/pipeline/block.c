// The trivial pipeline as block kernels.
#include "block_count.gen.h"
#include "block_digest.gen.h"
#include "block_first.gen.h"
#include "block_second.gen.h"
#include "block_third.gen.h"

#include "stages.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t digest;

danbi_status block_count_fire(const block_count_kernel *k, size_t n)
{
    const uint64_t first = k->first;
    for (size_t i = 0; i < n; ++i)
        k->out[i] = first + i;
    return DANBI_OK;
}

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

danbi_status block_digest_fire(const block_digest_kernel *k, size_t n)
{
    uint64_t folded = digest;
    for (size_t i = 0; i < n; ++i)
        folded = fold(folded, k->in[i]);
    digest = folded;
    return DANBI_OK;
}

danbi_status block_digest_finish(const block_digest_kernel *k)
{
    return printf("%" PRIu64 "\n", digest) > 0 ? DANBI_OK : danbi_fail(k, "cannot print the digest");
}
