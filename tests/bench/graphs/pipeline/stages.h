// The work of the trivial pipeline, shared by its graphs, its peers and the check of their results.
#ifndef STAGES_H
#define STAGES_H

#include <stdint.h>

static inline uint64_t first_stage(uint64_t x)
{
    return 3 * x + 1;
}

static inline uint64_t second_stage(uint64_t x)
{
    return x ^ x >> 7;
}

static inline uint64_t third_stage(uint64_t x)
{
    return x + 0x9e3779b97f4a7c15;
}

// The sink's digest, which changes if an item is lost, repeated or out of order.
static inline uint64_t fold(uint64_t digest, uint64_t x)
{
    return 31 * digest + x;
}

static inline uint64_t digest_by_plain_loop(uint64_t items)
{
    uint64_t digest = 0;
    for (uint64_t i = 0; i < items; ++i)
        digest = fold(digest, third_stage(second_stage(first_stage(i))));
    return digest;
}

#endif
