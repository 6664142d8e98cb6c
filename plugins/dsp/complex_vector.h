// Products and shuffles of vectors whose items are complex.
#pragma once

#include "vector.h"

// A shuffle lists its indices, so it counts in 32-bit words whatever the type. FROM(i) is where real i of
// the result comes from, among the reals of `a` and then of `b`.
typedef int32_t words __attribute__((vector_size(DSP_VECTOR_BYTES)));
enum { REAL_WORDS = sizeof(real) == sizeof(int32_t) ? 1 : 2 };
#define WORD(FROM, w) (FROM((w) / REAL_WORDS) * REAL_WORDS + (w) % REAL_WORDS)
#define FOUR_WORDS(FROM, w) WORD(FROM, w), WORD(FROM, (w) + 1), WORD(FROM, (w) + 2), WORD(FROM, (w) + 3)
#if DSP_VECTOR_BYTES == 32
#define ALL_WORDS(FROM) FOUR_WORDS(FROM, 0), FOUR_WORDS(FROM, 4)
#else
#define ALL_WORDS(FROM) FOUR_WORDS(FROM, 0)
#endif
#define SHUFFLE(a, b, FROM) ((vector)__builtin_shufflevector((words)(a), (words)(b), ALL_WORDS(FROM)))

#define OTHER_PART(i) ((i) ^ 1)
#define REAL_PART(i) ((i) & ~1)
#define IMAGINARY_PART(i) ((i) | 1)
#define PARTS_OF_EACH(i) ((i) % 2 * LANES + (i))

DSP_INLINE vector swap_parts(vector v)
{
    return SHUFFLE(v, v, OTHER_PART);
}

DSP_INLINE vector broadcast_parts(real re, real im)
{
    return SHUFFLE(broadcast(re), broadcast(im), PARTS_OF_EACH);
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
