// Products and shuffles of vectors of complex numbers.
#pragma once

#include "vector.h"

typedef __typeof__(__builtin_complex((real)0, (real)0)) point;
enum { POINTS = LANES / 2 }; // in a vector

// A shuffle lists its indices, so it counts in 32-bit words whatever the type. FROM(i) is where real i of
// the result comes from, among the reals of `a` and then of `b`.
typedef int32_t words __attribute__((vector_size(DSP_VECTOR_BYTES)));
typedef float float_words
    __attribute__((vector_size(DSP_VECTOR_BYTES))); // only these get all of x86's shuffles
enum { REAL_WORDS = sizeof(real) == sizeof(int32_t) ? 1 : 2 };
#define WORD(FROM, w) (FROM((w) / REAL_WORDS) * REAL_WORDS + (w) % REAL_WORDS)
#define FOUR_WORDS(FROM, w) WORD(FROM, w), WORD(FROM, (w) + 1), WORD(FROM, (w) + 2), WORD(FROM, (w) + 3)
#if DSP_VECTOR_BYTES == 64
#define ALL_WORDS(FROM) FOUR_WORDS(FROM, 0), FOUR_WORDS(FROM, 4), FOUR_WORDS(FROM, 8), FOUR_WORDS(FROM, 12)
#elif DSP_VECTOR_BYTES == 32
#define ALL_WORDS(FROM) FOUR_WORDS(FROM, 0), FOUR_WORDS(FROM, 4)
#else
#define ALL_WORDS(FROM) FOUR_WORDS(FROM, 0)
#endif
#define SHUFFLE(a, b, FROM)                                                                                  \
    ((vector)__builtin_shufflevector((float_words)(a), (float_words)(b), ALL_WORDS(FROM)))

#define OTHER_PART(i) ((i) ^ 1)
#define REAL_PART(i) ((i) & ~1)
#define IMAGINARY_PART(i) ((i) | 1)
#define PARTS_OF_EACH(i) ((i) % 2 * LANES + (i))
#define FIRSTS_OF_EACH(i) ((i) % 2 * LANES + REAL_PART(i))
#define SECONDS_OF_EACH(i) ((i) % 2 * LANES + IMAGINARY_PART(i))
#define EVENS(i) (2 * (i))
#define ODDS(i) (2 * (i) + 1)

DSP_INLINE vector swap_parts(vector v)
{
    return SHUFFLE(v, v, OTHER_PART);
}

DSP_INLINE vector broadcast_parts(real re, real im)
{
    return SHUFFLE(broadcast(re), broadcast(im), PARTS_OF_EACH);
}

DSP_INLINE vector broadcast_point(const point *from)
{
    typedef int64_t pairs __attribute__((vector_size(DSP_VECTOR_BYTES)));
    int64_t bits;
    memcpy(&bits, from, sizeof bits);
    return sizeof *from == sizeof bits ? (vector)((pairs){0} + bits)
                                       : broadcast_parts(__real__ * from, __imag__ * from);
}

// Two vectors trade every other run of `run` reals. A run as long as the vectors is never asked for, but
// must still compile.
#define TRADE_LOW(i, run) ((i) & (run) ? LANES + (i) - (run) : (i))
#define TRADE_HIGH(i, run) ((i) & (run) ? LANES + (i) : (i) + (run) % LANES)
#define LOW_2(i) TRADE_LOW(i, 2)
#define LOW_4(i) TRADE_LOW(i, 4)
#define LOW_8(i) TRADE_LOW(i, 8)
#define HIGH_2(i) TRADE_HIGH(i, 2)
#define HIGH_4(i) TRADE_HIGH(i, 4)
#define HIGH_8(i) TRADE_HIGH(i, 8)

#define TRADE(rows, apart, LOW, HIGH)                                                                        \
    DSP_UNROLLED                                                                                             \
    for (int i = 0; i < POINTS; ++i) {                                                                       \
        if (i & (apart)) {                                                                                   \
            const vector a = (rows)[i - (apart)], b = (rows)[i];                                             \
            (rows)[i - (apart)] = SHUFFLE(a, b, LOW);                                                        \
            (rows)[i] = SHUFFLE(a, b, HIGH);                                                                 \
        }                                                                                                    \
    }

// Transposes a square of POINTS vectors.
DSP_INLINE void transpose_points(vector *rows)
{
    TRADE(rows, 1, LOW_2, HIGH_2)
    TRADE(rows, 2, LOW_4, HIGH_4)
    TRADE(rows, 4, LOW_8, HIGH_8)
}

// Complex factors, laid out so that a product takes one shuffle and two multiplications.
typedef struct {
    vector same, crossed;
} factor;

DSP_INLINE factor as_factor(vector v)
{
    return (factor){SHUFFLE(v, v, REAL_PART), SHUFFLE(v, v, IMAGINARY_PART) * broadcast_parts(-1, 1)};
}

DSP_INLINE vector times(vector v, factor by)
{
    return multiply_add(v * by.same, swap_parts(v), by.crossed);
}
