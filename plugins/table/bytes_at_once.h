// Compares many bytes at once. Text that is scanned so has table_padding readable bytes after its end.
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
enum { table_at_once = 32 };
#else
enum { table_at_once = 16 };
#endif
enum { table_padding = 64 };

typedef unsigned char table_vector __attribute__((vector_size(table_at_once)));
typedef uint64_t table_words __attribute__((vector_size(table_at_once)));
typedef char table_matches __attribute__((vector_size(table_at_once)));

static inline table_vector table_load(const char *at)
{
    table_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// A bit for each byte for which a comparison holds, with the first byte's lowest.
static inline uint64_t table_bits_of(table_matches matches)
{
#if defined(__AVX2__)
    return (unsigned)__builtin_ia32_pmovmskb256(matches);
#elif defined(__SSE2__)
    return (unsigned)__builtin_ia32_pmovmskb128(matches);
#else
    uint64_t bits = 0;
    for (int i = 0; i < table_at_once; ++i)
        bits |= (uint64_t)(matches[i] & 1) << i;
    return bits;
#endif
}
