// Scales the 63 higher levels of each block, by the macroblock's scale and by a weight for each frequency.
#include "dequantise_ac.gen.h"

#include "quantiser.h"

enum { AC = BLOCK_SIZE - 1 };

// This is MPEG-2's default matrix.
static const int32_t intra_weights[BLOCK_SIZE] = {
    8,  16, 19, 22, 26, 27, 29, 34, //
    16, 16, 22, 24, 27, 29, 34, 37, //
    19, 22, 26, 27, 29, 34, 34, 38, //
    22, 22, 26, 27, 29, 34, 37, 40, //
    22, 26, 27, 29, 32, 35, 40, 48, //
    26, 27, 29, 32, 35, 40, 48, 58, //
    26, 27, 29, 34, 38, 46, 56, 69, //
    27, 29, 35, 38, 46, 56, 69, 83, //
};

danbi_status dequantise_ac_fire(const dequantise_ac_kernel *k, size_t n)
{
    for (size_t block = 0; block < n * BLOCKS; ++block) {
        const modes mode = ((const modes *)k->modes)[block / BLOCKS];
        const int32_t *restrict in = k->in + block * AC;
        int32_t *restrict out = k->out + block * AC;
        if (mode.type & INTRA)
            for (size_t i = 0; i < AC; ++i)
                out[i] = dequantised(2 * in[i], intra_weights[i + 1], mode);
        else
            for (size_t i = 0; i < AC; ++i)
                out[i] = dequantised_difference(in[i], mode);
    }
    return DANBI_OK;
}
