// The graph states the description of what this block kernel gives.
#include "grid.gen.h"

danbi_status grid_check_change(const grid_kernel *k)
{
    return k->params.step < 0 ? danbi_fail(k, "it cannot step back") : DANBI_OK;
}

danbi_status grid_change(const grid_kernel *k, const grid_kernel *old)
{
    danbi_warn(k, "from %d to %d at firing %d", (int)old->params.step, (int)k->params.step, (int)k->first);
    return DANBI_OK;
}

danbi_status grid_fire(const grid_kernel *k, size_t n)
{
    for (size_t i = 0; i < 2 * n; ++i)
        k->out[i] = (float)((int64_t)(2 * k->first + i) * k->params.step + k->params.zero);
    return DANBI_OK;
}
