// The trivial pipeline as dynamic kernels: every firing reserves and commits one item.
#include "dynamic_count.gen.h"
#include "dynamic_digest.gen.h"
#include "dynamic_first.gen.h"
#include "dynamic_second.gen.h"
#include "dynamic_third.gen.h"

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
