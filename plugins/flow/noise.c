// flow.noise: the same seed gives the same items on any number of workers.
#include "flow_noise.gen.h"

#include "generator.h"

#include <string.h>

typedef flow_noise_out_item item;

// Above 0, and at most 1.
static inline double fraction(uint64_t seed, uint64_t index)
{
    return (double)(int64_t)((random_bits(seed, index) >> 11) + 1) * 0x1p-53;
}

// A normal number comes from two uniform ones, by the Box-Muller transform.
static inline double draw(uint64_t seed, uint64_t index, bool is_normal)
{
    if (!is_normal)
        return 2 * fraction(seed, index) - 1;
    return sqrt(-2 * log(fraction(seed, 2 * index))) * cos(2 * M_PI * fraction(seed, 2 * index + 1));
}

DEFINE_GENERATOR_INIT(flow_noise)

danbi_status flow_noise_fire(const flow_noise_kernel *k, size_t n)
{
    const uint64_t seed = k->params.seed;
    const bool is_normal = strcmp(k->params.distribution, "normal") == 0;
    if (IS_INTEGER(item) && !is_normal && k->params.scale == 1 && k->params.offset == 0) {
        for (size_t i = 0; i < n; ++i)
            k->out[i] = (item)random_bits(seed, k->first + i);
        return DANBI_OK;
    }
    for (size_t i = 0; i < n; ++i) {
        const uint64_t index = (k->first + i) * (IS_COMPLEX(item) ? 2 : 1);
        const double re = draw(seed, index, is_normal) * k->params.scale + k->params.offset;
        k->out[i] = IS_COMPLEX(item)
                        ? FROM_PARTS(item, re, draw(seed, index + 1, is_normal) * k->params.scale)
                        : NEAREST(item, re);
    }
    return DANBI_OK;
}
