// What the numbers of a picture mean: integers fill their type, and floats run from 0 to 1.
#pragma once

#include "../common/number.h"

#include <string.h>

// A function with this mark gets a copy for each constant argument, and so a loop that is vectorised.
#define IMAGE_INLINE static inline __attribute__((always_inline))

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type

// Floats count as having no bits.
#define BITS_OF(T) (IS_INTEGER(T) ? 8 * (int)sizeof(T) : 0)
#define WHITE_OF(T) (IS_INTEGER(T) ? (1 << BITS_OF(T)) - 1 : 1)
#define TO_SAMPLE(T, x) (IS_INTEGER(T) ? (T)nearest_level(x, WHITE_OF(T)) : (T)(x))

// NOLINTEND(bugprone-macro-parentheses)

// Rounds as NEAREST does, into the range from 0 to `white`. Adding 1.5 * 2^23 leaves the rounded number in a
// float's low bits, and compilers vectorise the comparisons of those, unlike those of the float itself.
IMAGE_INLINE int32_t nearest_level(float x, int32_t white)
{
    const int32_t zero = 0x4b400000;
    const float shifted = x + 0x1.8p23f;
    int32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits &= -(int32_t)!isnan(shifted);
    bits = bits < zero ? zero : bits;
    return (bits > zero + white ? zero + white : bits) - zero;
}

// Grey and alpha, and RGBA, end in alpha.
static inline bool has_alpha(size_t channels)
{
    return channels == 2 || channels == 4;
}

// Calls `function(ARGUMENT..., channels)` with the number of channels, from 1 to 4, as a constant.
#define WITH_PIXEL_SIZE(channels, function, ...)                                                             \
    ((channels) == 1   ? function(__VA_ARGS__, 1)                                                            \
     : (channels) == 2 ? function(__VA_ARGS__, 2)                                                            \
     : (channels) == 3 ? function(__VA_ARGS__, 3)                                                            \
                       : function(__VA_ARGS__, 4))
