// math.pair: a complex item is laid out as its two parts already.
#include "math_pair.gen.h"

#include <string.h>

danbi_status math_pair_fire(const math_pair_kernel *k, size_t n)
{
    memcpy(k->out, k->in, n * sizeof *k->out);
    return DANBI_OK;
}
