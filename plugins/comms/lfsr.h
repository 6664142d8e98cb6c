// A linear-feedback shift register. Bit j - 1 of its contents is the bit that entered j steps ago.
#pragma once

#include "symbols.h"

// Gives the bits that are fed back, from the exponents of the polynomial. An exponent of 0 stands for its 1.
static inline uint64_t lfsr_taps(const int64_t *exponents, size_t count)
{
    uint64_t taps = 0;
    for (size_t i = 0; i < count; ++i)
        taps |= exponents[i] > 0 ? (uint64_t)1 << (exponents[i] - 1) : 0;
    return taps;
}

#define TAPS_OF(k) lfsr_taps((k)->params.polynomial, (k)->params.polynomial_count)
#define CHECK_TAPS(k)                                                                                        \
    (TAPS_OF(k) ? DANBI_OK : danbi_fail(k, "polynomial needs an exponent above 0: [7, 4] is x^7 + x^4 + 1"))

static inline uint8_t lfsr_feedback(uint64_t contents, uint64_t taps)
{
    return __builtin_parityll(contents & taps);
}
