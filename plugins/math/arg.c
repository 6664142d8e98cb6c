// math.arg: the angle of each complex item.
#include "math_arg.gen.h"

#include <tgmath.h>

danbi_status math_arg_fire(const math_arg_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = carg(k->in[i]);
    return DANBI_OK;
}
