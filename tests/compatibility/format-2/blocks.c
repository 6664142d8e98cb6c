// The block kernels: one reads its padding, and the other states its description in the graph.
#include "grid.gen.h"
#include "spread.gen.h"

danbi_status spread_fire(const spread_kernel *k, size_t n)
{
    const size_t channels = danbi_signal_of(k, in)->channels;
    for (size_t i = 0; i < n * channels; ++i)
        k->out[i] = k->in[i] + k->in[i + channels];
    return DANBI_OK;
}

danbi_status grid_fire(const grid_kernel *k, size_t n)
{
    for (size_t i = 0; i < 2 * n; ++i)
        k->out[i] = (float)((int64_t)(2 * k->first + i) * k->params.step + k->params.zero);
    return DANBI_OK;
}
