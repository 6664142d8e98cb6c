// math.abs: the magnitude of each item.
#include "math_abs.gen.h"

#include "../common/number.h"

typedef math_abs_out_item result;

static inline result magnitude(math_abs_in_item x)
{
#if defined(math_abs_is_cf32)
    const double re = __real__ x, im = __imag__ x;
    return (result)sqrt(re * re + im * im);
#elif defined(math_abs_is_cf64)
    return hypot(__real__ x, __imag__ x);
#elif defined(math_abs_is_f32) || defined(math_abs_is_f64)
    return (result)fabs(x);
#else
    return x < 0 ? (result)(0 - (WRAPPING(result))x) : x;
#endif
}

danbi_status math_abs_fire(const math_abs_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = magnitude(k->in[i]);
    return DANBI_OK;
}
