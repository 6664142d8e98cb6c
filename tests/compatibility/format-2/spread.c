// This block kernel reads its padding.
#include "spread.gen.h"

danbi_status spread_fire(const spread_kernel *k, size_t n)
{
    const size_t channels = danbi_signal_of(k, in)->channels;
    for (size_t i = 0; i < n * channels; ++i)
        k->out[i] = k->in[i] + k->in[i + channels];
    return DANBI_OK;
}
