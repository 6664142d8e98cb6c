// math.imag: the imaginary parts.
#include "math_imag.gen.h"

danbi_status math_imag_fire(const math_imag_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = __imag__ k->in[i];
    return DANBI_OK;
}
