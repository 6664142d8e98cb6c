// The source of the sweeps. Like their stages, it does the least that touches every byte.
#include "fill.gen.h"

#include <string.h>

danbi_status fill_fire(const fill_kernel *k, size_t n)
{
    memset(k->out, 1, n * sizeof *k->out);
    return DANBI_OK;
}
