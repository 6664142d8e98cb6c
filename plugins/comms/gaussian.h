// Complex normal noise by the Box-Muller transform, in arithmetic that a loop can vectorise. With libm's
// functions, the noise would cost more than all the rest of a simulated link.
#pragma once

#include "point.h"

typedef union {
    float number;
    int32_t bits;
} float_bits;

// Splits off a power of two that leaves a number between sqrt(1/2) and sqrt(2), and sums a series for that.
static inline float logarithm(float x)
{
    const int32_t root_of_half = 0x3f3504f3, shifted = (float_bits){x}.bits - root_of_half;
    const float rest = (float_bits){.bits = (shifted & 0x7fffff) + root_of_half}.number;
    const float s = (rest - 1) / (rest + 1), s2 = s * s;
    return (float)(shifted >> 23) * (float)M_LN2 + s * (2 + s2 * (2.F / 3 + s2 * (2.F / 5 + s2 * (2.F / 7))));
}

// Refines a guess of 1 / sqrt(x) by Newton's method. The guess halves and negates the exponent.
static inline float square_root(float x)
{
    float inverse = (float_bits){.bits = 0x5f380000 - ((float_bits){x}.bits >> 1)}.number;
    for (int i = 0; i < 3; ++i)
        inverse *= 1.5F - 0.5F * x * inverse * inverse;
    return x * inverse;
}

// Makes noise of power 1 from 64 random bits. The magnitude gets 40 of them, which reach 7.5 deviations.
static inline point normal_point(uint32_t high, uint32_t low)
{
    const float uniform =
        (float)(int32_t)(high >> 1) * 0x1p-31F + ((float)(int32_t)(low & 511) + 0.5F) * 0x1p-40F;
    return square_root(fabsf(logarithm(uniform))) * phasor(low & ~511U);
}
