// math.real: the real parts.
#include "math_real.gen.h"

danbi_status math_real_fire(const math_real_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = __real__ k->in[i];
    return DANBI_OK;
}
