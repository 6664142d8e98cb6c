// Every generator computes an item from its number alone, so that any part can be made on any worker.
#pragma once

#include "../common/number.h"

// The whole of `init` for a kernel with the parameters `count` and `unless`.
#define DEFINE_GENERATOR_INIT(function)                                                                      \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        if (k->params.unless[0] != '\0')                                                                     \
            danbi_set_firings(k, 0);                                                                         \
        else if (k->params.count >= 0)                                                                       \
            danbi_set_firings(k, k->params.count);                                                           \
        return DANBI_OK;                                                                                     \
    }

// Number `index` of the SplitMix64 sequence that starts at `seed`.
static inline uint64_t random_bits(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}
