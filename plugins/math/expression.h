// What the expression of math.map, zip, scan or filter may use. C would silently convert an argument to
// the type that a function takes. Here a function takes its argument as it is, or else does not compile.
//
// The kernel names the type of its output `result`.
#pragma once

#include "../common/number.h"
#include "real_arguments.h"

#include <stdlib.h>

// An expression need not use each of its variables.
#define VARIABLE __attribute__((unused)) const

#define COEFFICIENTS(k) VARIABLE double a = (k)->params.a, b = (k)->params.b, c = (k)->params.c

// Tells where in its stream the item of this number stands.
#define PLACE(k, number, channel_count)                                                                      \
    VARIABLE double sample_rate = (k)->params.sample_rate;                                                   \
    VARIABLE int64_t channels = (int64_t)(channel_count), i = (int64_t)((number) / (channel_count)),         \
                     channel = (int64_t)((number) % (channel_count))

// The expression's value as a result.
#define RESULT(expression)                                                                                   \
    ({                                                                                                       \
        const __auto_type value_ = +(expression);                                                            \
        _Static_assert(IS_COMPLEX(result) || !IS_COMPLEX(__typeof__(value_)),                                \
                       "the expression is complex, but the output is not; take creal or abs of it, or set "  \
                       "the parameter to = cf32");                                                           \
        NEAREST(result, value_);                                                                             \
    })

// The magnitude of the least int32_t needs more bits, and that of the least int64_t saturates.
static inline int64_t signed_magnitude(int64_t x)
{
    return x == INT64_MIN ? INT64_MAX : x < 0 ? -x : x;
}

static inline int short_magnitude(int x)
{
    return x < 0 ? -x : x;
}

static inline int64_t int_magnitude(int64_t x)
{
    return x < 0 ? -x : x;
}

static inline uint64_t unsigned_magnitude(uint64_t x)
{
    return x;
}

#define abs(x)                                                                                               \
    _Generic((x),                                                                                            \
        float: fabsf,                                                                                        \
        double: fabs,                                                                                        \
        long double: fabsl,                                                                                  \
        float _Complex: cabsf,                                                                               \
        double _Complex: cabs,                                                                               \
        long double _Complex: cabsl,                                                                         \
        int: int_magnitude,                                                                                  \
        unsigned: int_magnitude,                                                                             \
        long: signed_magnitude,                                                                              \
        long long: signed_magnitude,                                                                         \
        unsigned long: unsigned_magnitude,                                                                   \
        unsigned long long: unsigned_magnitude,                                                              \
        default: short_magnitude)(x)
#define labs(x) abs(x)
#define llabs(x) abs(x)
#define fabsf(x) ((float)fabs(x))

// `| 0` refuses a float.
#define lldiv(x, y) (lldiv)((x) | 0, (y) | 0)
#define ldiv(x, y) lldiv(x, y)
#define div(x, y) lldiv(x, y)

// An unsigned int would turn a negative number that it is compared with into a large one.
#define COMPARABLE(x) _Generic((x), unsigned: (int64_t)(x), default: (x))
#define CHOSEN(CHOICE, x, y)                                                                                 \
    ({                                                                                                       \
        const __auto_type first_ = +(x);                                                                     \
        const __auto_type second_ = +(y);                                                                    \
        CHOICE(COMPARABLE(first_), COMPARABLE(second_));                                                     \
    })
#define min(x, y) CHOSEN(LESSER, x, y)
#define max(x, y) CHOSEN(GREATER, x, y)

// C leaves these open for a result that does not fit.
#define ROUNDED(round, x)                                                                                    \
    ({                                                                                                       \
        const __auto_type whole_ = round(x);                                                                 \
        NEAREST(int64_t, whole_);                                                                            \
    })
#undef lround
#undef llround
#undef lrint
#undef llrint
#define lround(x) ROUNDED(round, x)
#define llround(x) ROUNDED(round, x)
#define lrint(x) ROUNDED(rint, x)
#define llrint(x) ROUNDED(rint, x)

#if defined(math_map_is_i64) || defined(math_map_is_u64) || defined(math_zip_is_i64) ||                      \
    defined(math_zip_is_u64) || defined(math_filter_is_i64) || defined(math_filter_is_u64) ||                \
    defined(math_scan_is_i64) || defined(math_scan_is_u64)
#include "wide_functions.h"
#endif
