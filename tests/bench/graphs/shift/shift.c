// The kernel that the benchmark of editing rewrites, by defining DISTANCE above it.
#include "shift.gen.h"

#ifndef DISTANCE
#define DISTANCE 1
#endif

danbi_status shift_fire(const shift_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] + DISTANCE;
    return DANBI_OK;
}
