// Tells the kernels downstream what a reader has found in a header. The kernel's file first names its struct
// `kernel`.
#pragma once

#include "stream.h"

// A value that the graph gives wins over the one that the file states. Either is 0 if there is none.
static inline double io_typed_or_stated(const kernel *k, const char *file, const char *name, double typed,
                                        double stated)
{
    if (typed == 1 && stated != 0 &&
        strcmp(name, "sample_rate") == 0) // As everywhere, this rate states nothing.
        return stated;
    if (typed != 0 && stated != 0 && typed != stated)
        danbi_warn(k, "`%s` is %.12g, but %s says %.12g", name, typed, file, stated);
    return typed != 0 ? typed : stated;
}

// The same for the parameter and the field of `signal` that have this name.
#define IO_OVERRIDE(k, file, signal, field)                                                                  \
    ((signal)->field =                                                                                       \
         io_typed_or_stated(k, file, #field, (double)(k)->params.field, (double)(signal)->field))
