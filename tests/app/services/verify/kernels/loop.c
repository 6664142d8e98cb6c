// The kernels of loop.danbi.
#include "add.gen.h"
#include "echo.gen.h"
#include "numbers.gen.h"

#include "workers.h"

danbi_status numbers_fire(const numbers_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = 1;
    return DANBI_OK;
}

danbi_status add_fire(const add_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] + k->back[i];
    return DANBI_OK;
}

danbi_status echo_fire(const echo_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] + (k->first + i == 10 && !has_one_worker());
    return DANBI_OK;
}
