// math.subtract: in0 - in1.
#include "math_subtract.gen.h"

#include "../common/number.h"

typedef math_subtract_out_item item;

danbi_status math_subtract_fire(const math_subtract_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (item)((WRAPPING(item))k->in0[i] - (WRAPPING(item))k->in1[i]);
    return DANBI_OK;
}
