// comms.random_bits: each 64 items are the bits of one random number, which any worker can compute.
#include "comms_random_bits.gen.h"

#include "../flow/generator.h"

DEFINE_GENERATOR_INIT(comms_random_bits)

danbi_status comms_random_bits_fire(const comms_random_bits_kernel *k, size_t n)
{
    uint8_t *out = k->out;
    for (uint64_t next = k->first, end = next + n; next < end;) {
        uint64_t word = random_bits(k->params.seed, next / 64) >> next % 64;
        const uint64_t count = end - next < 64 - next % 64 ? end - next : 64 - next % 64;
        for (uint64_t i = 0; i < count; ++i, word >>= 1)
            *out++ = word & 1;
        next += count;
    }
    return DANBI_OK;
}
