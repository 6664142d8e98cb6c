// math.conjugate: negates each imaginary part.
#include "math_conjugate.gen.h"

danbi_status math_conjugate_fire(const math_conjugate_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = __builtin_complex(__real__ k->in[i], -__imag__ k->in[i]);
    return DANBI_OK;
}
