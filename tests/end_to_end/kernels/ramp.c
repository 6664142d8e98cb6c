// 0, 1, 2 and so on.
#include "ramp.gen.h"

danbi_status ramp_fire(const ramp_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (int64_t)(k->first + i);
    return DANBI_OK;
}
