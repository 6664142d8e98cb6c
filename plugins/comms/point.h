// Complex arithmetic for tight loops. C's own product and libm's sine are calls that no loop can vectorise.
#pragma once

#include "../common/number.h"

typedef float _Complex point;

static inline point point_at(float re, float im)
{
    return __builtin_complex(re, im);
}

static inline point product(point a, point b)
{
    return point_at(__real__ a * __real__ b - __imag__ a * __imag__ b,
                    __real__ a * __imag__ b + __imag__ a * __real__ b);
}

// Multiplies by the conjugate of `b`.
static inline point turned_back(point a, point b)
{
    return product(a, point_at(__real__ b, -__imag__ b));
}

static inline float energy(point a)
{
    return __real__ a * __real__ a + __imag__ a * __imag__ a;
}

// Gives the point of the unit circle at an angle in 2^-32 of a turn, within 1e-6. It sums the Taylor series
// for half of the angle, and squares.
static inline point phasor(uint32_t angle)
{
    const float x = (float)(int32_t)angle * (float)(M_PI * 0x1p-32), x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    const float sine = x * (1 - x2 * (1.F / 6) + x4 * (1.F / 120 - x2 * (1.F / 5040)) +
                            x8 * (1.F / 362880 - x2 * (1.F / 39916800)));
    const float cosine = 1 - x2 * (1.F / 2) + x4 * (1.F / 24 - x2 * (1.F / 720)) +
                         x8 * (1.F / 40320 - x2 * (1.F / 3628800) + x4 * (1.F / 479001600));
    return point_at(cosine * cosine - sine * sine, 2 * sine * cosine);
}

// Whether a sample is a number, and small enough for sums of its squares to stay finite.
static inline bool is_usable(point sample)
{
    return (fabsf(__real__ sample) < 1e15F) & (fabsf(__imag__ sample) < 1e15F);
}

// Copies samples with 0 in place of those that are not usable, and gives the number of those.
#define COPY_USABLE(to, from, count)                                                                         \
    ({                                                                                                       \
        size_t unusable_ = 0;                                                                                \
        const size_t count_ = (count);                                                                       \
        for (size_t i_ = 0; i_ < count_; ++i_)                                                               \
            unusable_ += !is_usable((from)[i_]);                                                             \
        __builtin_memcpy(to, from, count_ * sizeof *(to));                                                   \
        for (size_t i_ = 0; unusable_ > 0 && i_ < count_; ++i_)                                              \
            (to)[i_] = is_usable((to)[i_]) ? (to)[i_] : 0;                                                   \
        unusable_;                                                                                           \
    })

// A kernel's `finish` says how many samples it could not use.
#define REPORT_UNUSABLE(k, count)                                                                            \
    do {                                                                                                     \
        if ((count) > 0)                                                                                     \
            danbi_warn(k, "it took 0 for %llu of its items, which were NaN, infinite or beyond 1e15",        \
                       (unsigned long long)(count));                                                         \
    } while (0)
