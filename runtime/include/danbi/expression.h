// The generator writes these for the casts and shifts of an `expression` parameter. C leaves them undefined
// out of range, and there a loop's vector body and its tail would give different results.
#pragma once

#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type, and `SHIFT` an operator

#define DANBI_IS_INTEGER(x) (__builtin_classify_type(+(x)) == __builtin_classify_type(0))
#define DANBI_GREATEST(T) ((T)(UINT64_MAX >> (64 - 8 * sizeof(T) + ((T)(-1) < 1))))

// Gives (T)x for an integer type T. A float beyond T's range gives the nearest T, and NaN gives 0.
#define DANBI_CAST(T, x)                                                                                     \
    ({                                                                                                       \
        const __auto_type danbi_from = __real__(+(x));                                                       \
        const T danbi_high = DANBI_GREATEST(T), danbi_low = (T)~danbi_high;                                  \
        DANBI_IS_INTEGER(danbi_from)                       ? (T)danbi_from                                   \
        : danbi_from >= (__typeof__(danbi_from))danbi_high ? danbi_high                                      \
        : danbi_from <= (__typeof__(danbi_from))danbi_low  ? danbi_low                                       \
        : danbi_from != danbi_from                         ? (T)0                                            \
                                                           : (T)danbi_from;                                  \
    })

// A count that is negative, or at least the width, shifts every bit out.
#define DANBI_SHIFT(x, SHIFT, count)                                                                         \
    ({                                                                                                       \
        const __auto_type danbi_bits = +(x);                                                                 \
        const uint64_t danbi_count = (count) | 0, danbi_width = 8 * sizeof danbi_bits;                       \
        danbi_count < danbi_width ? danbi_bits SHIFT danbi_count                                             \
                                  : danbi_bits SHIFT(danbi_width - 1) SHIFT 1;                               \
    })

// NOLINTEND(bugprone-macro-parentheses)
