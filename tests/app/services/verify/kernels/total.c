// The planted fault: its result depends on the order of its calls.
#include "total.gen.h"

danbi_status total_fire(const total_kernel *k, size_t n)
{
    static int64_t total;
    for (size_t i = 0; i < n; ++i)
        k->out[i] = total += k->in[i];
    return DANBI_OK;
}
