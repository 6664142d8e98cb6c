// Bits and symbols travel one to a byte. A byte that is too large is refused, since it is nearly always
// packed data of which most would be lost.
#pragma once

#include <danbi/kernel.h>

static inline bool all_fit(const uint8_t *symbols, size_t count, int64_t bits)
{
    uint8_t any = 0;
    for (size_t i = 0; i < count; ++i)
        any |= symbols[i];
    return any >> bits == 0;
}

// Fails the run and returns from the calling function, unless each of the symbols fits into so many bits.
#define REQUIRE_SYMBOLS(k, symbols, count, bits)                                                             \
    do {                                                                                                     \
        if (!all_fit(symbols, count, bits))                                                                  \
            return danbi_fail(k,                                                                             \
                              "an item is above %d, the most that %d bit%s can hold; comms.unpack turns "    \
                              "bytes into bits, and comms.pack bits into symbols",                           \
                              (1 << (bits)) - 1, (int)(bits), (bits) == 1 ? "" : "s");                       \
    } while (0)

// The Gray codes of neighbouring numbers differ in one bit.
static inline uint8_t to_gray(uint8_t number)
{
    return number ^ number >> 1;
}

static inline uint8_t from_gray(uint8_t code)
{
    code ^= code >> 1;
    code ^= code >> 2;
    return code ^ code >> 4;
}

// Calls `function(ARGUMENT..., bits)`. The common sizes are constants, with which its loops are vectorised.
#define WITH_BITS(bits, function, ...)                                                                       \
    ((bits) == 2   ? function(__VA_ARGS__, 2)                                                                \
     : (bits) == 8 ? function(__VA_ARGS__, 8)                                                                \
                   : function(__VA_ARGS__, bits))
#define FOR_ANY_BITS static inline __attribute__((always_inline))
