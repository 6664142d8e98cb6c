// The source and the sink of a pipeline of dynamic kernels.
#include "dynamic_count.gen.h"
#include "dynamic_digest.gen.h"

#include "stages.h"

#include <inttypes.h>
#include <stdio.h>

// Two workers may write these at once, so each has a cache line to itself.
static _Alignas(64) int64_t counted;
static _Alignas(64) uint64_t digest;

danbi_status dynamic_count_fire(const dynamic_count_kernel *k)
{
    uint64_t *item = counted < k->params.items ? danbi_reserve_push(k->out, 1) : NULL;
    if (!item)
        return DANBI_DONE;
    *item = counted++;
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status dynamic_digest_fire(const dynamic_digest_kernel *k)
{
    const uint64_t *item = danbi_reserve_pop(k->in, 1);
    if (!item)
        return DANBI_DONE;
    digest = fold(digest, *item);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

danbi_status dynamic_digest_finish(const dynamic_digest_kernel *k)
{
    return printf("%" PRIu64 "\n", digest) > 0 ? DANBI_OK : danbi_fail(k, "cannot print the digest");
}
