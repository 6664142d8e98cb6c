// The graph states the description of what this block kernel gives.
#include "grid.gen.h"

danbi_status grid_fire(const grid_kernel *k, size_t n)
{
    for (size_t i = 0; i < 2 * n; ++i)
        k->out[i] = (float)((int64_t)(2 * k->first + i) * k->params.step + k->params.zero);
    return DANBI_OK;
}
