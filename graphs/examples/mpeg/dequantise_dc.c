// Scales the first level of each block. In an intra block it is the brightness, which has a step of its own.
#include "dequantise_dc.gen.h"

#include "quantiser.h"

danbi_status dequantise_dc_fire(const dequantise_dc_kernel *k, size_t n)
{
    const int32_t intra_step = 2048 >> k->params.dc_precision;
    for (size_t block = 0; block < n * BLOCKS; ++block) {
        const modes mode = ((const modes *)k->modes)[block / BLOCKS];
        k->out[block] =
            mode.type & INTRA ? k->in[block] * intra_step : dequantised_difference(k->in[block], mode);
    }
    return DANBI_OK;
}
