// A convolutional code's generators. The highest of a generator's `constraint` bits meets the newest input.
#pragma once

#include "symbols.h"

#include <stdlib.h>

// Gives the coded bit for a register that is laid out as the generators are.
static inline uint8_t coded_bit(int64_t generator, uint32_t contents)
{
    return __builtin_parityll(llabs(generator) & contents) ^ (generator < 0);
}

static inline bool generators_fit(const int64_t *generators, size_t count, int64_t constraint)
{
    int64_t any = 0;
    for (size_t i = 0; i < count; ++i) {
        if (generators[i] == 0)
            return false;
        any |= llabs(generators[i]);
    }
    return any >> (constraint - 1) == 1;
}

#define CHECK_CODE(k)                                                                                        \
    (generators_fit((k)->params.generators, (k)->params.generators_count, (k)->params.constraint)            \
         ? DANBI_OK                                                                                          \
         : danbi_fail(k,                                                                                     \
                      "no generator may be 0, and the longest must have %d bits, as constraint says; "       \
                      "write octal ones as 0o171",                                                           \
                      (int)(k)->params.constraint))
