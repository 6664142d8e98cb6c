// math.complex: complex items from two streams of parts.
#include "math_complex.gen.h"

danbi_status math_complex_fire(const math_complex_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = __builtin_complex(k->re[i], k->im[i]);
    return DANBI_OK;
}
