// The source and the sink of a pipeline of block kernels.
#include "block_count.gen.h"
#include "block_digest.gen.h"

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
