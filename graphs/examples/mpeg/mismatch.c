// Mismatch control: makes the sum of a block odd, by the lowest bit of its last coefficient. The IDCT then
// seldom lands on a half, which two decoders might round differently.
#include "mismatch.gen.h"

#include "macroblock.h"

danbi_status mismatch_fire(const mismatch_kernel *k, size_t n)
{
    for (size_t start = 0; start < n * BLOCK_SIZE; start += BLOCK_SIZE) {
        const int32_t *restrict in = k->in + start;
        int32_t *restrict out = k->out + start;
        int32_t sum = 0;
        for (size_t i = 0; i < BLOCK_SIZE; ++i) {
            sum += in[i];
            out[i] = in[i];
        }
        out[BLOCK_SIZE - 1] ^= ~sum & 1;
    }
    return DANBI_OK;
}
