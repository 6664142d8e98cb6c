// C's complex product checks each result for NaN, which keeps a loop from being vectorised. These do not, and
// they round less often.
#pragma once

#include "../common/number.h"

// Products of floats are exact in a double.
static inline float _Complex cf32_product(float _Complex x, float _Complex y)
{
    const double a = __real__ x, b = __imag__ x, c = __real__ y, d = __imag__ y;
    return __builtin_complex((float)(a * c - b * d), (float)(a * d + b * c));
}

static inline double _Complex cf64_product(double _Complex x, double _Complex y)
{
    const double a = __real__ x, b = __imag__ x, c = __real__ y, d = __imag__ y;
    return __builtin_complex(fma(a, c, -(b * d)), fma(a, d, b * c));
}

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type
#define PRODUCT(T, x, y)                                                                                     \
    _Generic((T)0,                                                                                           \
        float _Complex: cf32_product(x, y),                                                                  \
        double _Complex: cf64_product(x, y),                                                                 \
        default: (T)((WRAPPING(T))(x) * (WRAPPING(T))(y)))
// NOLINTEND(bugprone-macro-parentheses)
