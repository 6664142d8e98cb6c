// Vectors as wide as the CPU's, for a kernel that has first named its float or complex type `item`.
//
// The kernels spell their vectors out, and run the last few items through the same instructions as the
// rest. So an item is rounded in one way, wherever a batch happens to end.
#pragma once

#include "../common/streams.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef DSP_VECTOR_BYTES
#if defined(__AVX512F__) && defined(DSP_TAKES_64_BYTES)
#define DSP_VECTOR_BYTES 64
#elif defined(__AVX__)
#define DSP_VECTOR_BYTES 32
#else
#define DSP_VECTOR_BYTES 16
#endif
#endif

#define DSP_INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define DSP_UNROLLED _Pragma("clang loop unroll(full)")
#define DSP_VECTORISED
#else
#define DSP_UNROLLED _Pragma("GCC unroll 16")
#define DSP_VECTORISED _Pragma("GCC unroll 2") // GCC would unroll a short loop before it could vectorise it
#endif

// Marks a function that is not worth the time that inlining and vectorising it would take to compile.
#define DSP_SETUP static __attribute__((cold, noinline, unused))
// Marks a function that is compiled once, even where a fused loop inlines all that it can.
#define DSP_OUTLINED static __attribute__((hot, noinline, unused))

typedef __typeof__(__real__(item) 0) real;
typedef real vector __attribute__((vector_size(DSP_VECTOR_BYTES)));

enum {
    PARTS = sizeof(item) == sizeof(real) ? 1 : 2, // reals in an item
    LANES = sizeof(vector) / sizeof(real),
    VECTOR_ITEMS = LANES / PARTS,
};

DSP_INLINE size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

DSP_INLINE size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

DSP_INLINE vector broadcast(real value)
{
    return value - (vector){0};
}

DSP_INLINE vector load(const void *from)
{
    vector loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

// The other lanes are zero.
DSP_INLINE vector load_some(const void *from, size_t bytes)
{
    vector loaded = {0};
    memcpy(&loaded, from, bytes);
    return loaded;
}

DSP_INLINE void store(void *to, vector value)
{
    memcpy(to, &value, sizeof value);
}

// sum + a * b, in one instruction where there is one. Elsewhere fma() would be a slow call.
DSP_INLINE vector multiply_add(vector sum, vector a, vector b)
{
#if defined(__FMA__) && DSP_VECTOR_BYTES == 32 && !defined(__clang__)
    // <immintrin.h> would take longer to compile than the kernel. Unlike the assembly below, the built-in
    // functions leave GCC the choice among the instruction's forms.
    typedef float floats __attribute__((vector_size(32)));
    typedef double doubles __attribute__((vector_size(32)));
    return sizeof(real) == sizeof(float)
               ? (vector)__builtin_ia32_vfmaddps256((floats)a, (floats)b, (floats)sum)
               : (vector)__builtin_ia32_vfmaddpd256((doubles)a, (doubles)b, (doubles)sum);
#elif defined(__FMA__) && (DSP_VECTOR_BYTES < 64 || defined(__AVX512F__))
    if (sizeof(real) == sizeof(float)) // NOLINT(bugprone-branch-clone): it does not compare the instructions
        __asm__("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    else
        __asm__("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#elif defined(__aarch64__)
    for (int i = 0; i < LANES; ++i)
        sum[i] = sizeof(real) == sizeof(float) ? __builtin_fmaf(a[i], b[i], sum[i])
                                               : __builtin_fma(a[i], b[i], sum[i]);
    return sum;
#else
    return sum + a * b;
#endif
}

// Loads a vector that is used several times. GCC would rather load it again for each use.
DSP_INLINE vector load_once(const void *from)
{
    vector value = load(from);
#if defined(__FMA__) && DSP_VECTOR_BYTES == 32
    __asm__("" : "+v"(value));
#endif
    return value;
}
