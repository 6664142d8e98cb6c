// math.unpair: a complex item is laid out as its two parts already.
#include "math_unpair.gen.h"

#include <string.h>

danbi_status math_unpair_fire(const math_unpair_kernel *k, size_t n)
{
    memcpy(k->out, k->in, n * sizeof *k->in);
    return DANBI_OK;
}
