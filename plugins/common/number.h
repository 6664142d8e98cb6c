// Arithmetic that has one meaning, and no undefined behaviour, for every number type.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type

#define IS_COMPLEX(T)                                                                                        \
    _Generic((T)0, float _Complex: true, double _Complex: true, long double _Complex: true, default: false)
#define IS_INTEGER(T) _Generic((T)0, float: false, double: false, default: !IS_COMPLEX(T))

// NumPy's letter for the kind of number that T is, which SigMF uses too.
#define NUMBER_KIND(T) (IS_COMPLEX(T) ? 'c' : !IS_INTEGER(T) ? 'f' : (double)(T) - 1 < 0 ? 'i' : 'u')

// The type in which sums and products of T wrap around.
#define WRAPPING(T)                                                                                          \
    __typeof__(_Generic((T)0,                                                                                \
                   int8_t: 0U,                                                                               \
                   uint8_t: 0U,                                                                              \
                   int16_t: 0U,                                                                              \
                   uint16_t: 0U,                                                                             \
                   int32_t: 0U,                                                                              \
                   int64_t: (uint64_t)0,                                                                     \
                   default: (T)0))

#define DEFINE_SATURATION(name, T, low, high)                                                                \
    static inline T name##_from_real(double x)                                                               \
    {                                                                                                        \
        x = rint(x);                                                                                         \
        return x >= (double)(high) ? (high) : x <= (double)(low) ? (low) : isnan(x) ? 0 : (T)x;              \
    }                                                                                                        \
    static inline T name##_from_long_double(long double x)                                                   \
    {                                                                                                        \
        x = rintl(x);                                                                                        \
        return x >= (high) ? (high) : x <= (low) ? (low) : isnan(x) ? 0 : (T)x;                              \
    }                                                                                                        \
    static inline T name##_from_unsigned(uint64_t x)                                                         \
    {                                                                                                        \
        return x < (uint64_t)(high) ? (T)x : (high);                                                         \
    }                                                                                                        \
    static inline T name##_from_signed(int64_t x)                                                            \
    {                                                                                                        \
        return x <= (low) ? (low) : x < 0 ? (T)x : name##_from_unsigned((uint64_t)x);                        \
    }

DEFINE_SATURATION(i8, int8_t, INT8_MIN, INT8_MAX)
DEFINE_SATURATION(u8, uint8_t, 0, UINT8_MAX)
DEFINE_SATURATION(i16, int16_t, INT16_MIN, INT16_MAX)
DEFINE_SATURATION(u16, uint16_t, 0, UINT16_MAX)
DEFINE_SATURATION(i32, int32_t, INT32_MIN, INT32_MAX)
DEFINE_SATURATION(u32, uint32_t, 0, UINT32_MAX)
DEFINE_SATURATION(i64, int64_t, INT64_MIN, INT64_MAX)
DEFINE_SATURATION(u64, uint64_t, 0, UINT64_MAX)

#define SATURATED(name, x)                                                                                   \
    _Generic(+(x),                                                                                           \
        int: name##_from_signed,                                                                             \
        long: name##_from_signed,                                                                            \
        long long: name##_from_signed,                                                                       \
        unsigned: name##_from_unsigned,                                                                      \
        unsigned long: name##_from_unsigned,                                                                 \
        unsigned long long: name##_from_unsigned,                                                            \
        long double: name##_from_long_double,                                                                \
        default: name##_from_real)(x)

// The T nearest to `x`. Ties go to the even integer, and NaN becomes the integer 0.
#define NEAREST(T, x)                                                                                        \
    _Generic((T)0,                                                                                           \
        int8_t: SATURATED(i8, x),                                                                            \
        uint8_t: SATURATED(u8, x),                                                                           \
        int16_t: SATURATED(i16, x),                                                                          \
        uint16_t: SATURATED(u16, x),                                                                         \
        int32_t: SATURATED(i32, x),                                                                          \
        uint32_t: SATURATED(u32, x),                                                                         \
        int64_t: SATURATED(i64, x),                                                                          \
        uint64_t: SATURATED(u64, x),                                                                         \
        default: (T)(x))

// From its parts, infinite ones too. A T that is not complex takes `re`.
#define FROM_PARTS(T, re, im) ((T)__builtin_complex((double)(re), (double)(im)))

// NOLINTEND(bugprone-macro-parentheses)

// Both give NaN if either number is.
#define LESSER(a, b) ((a) < (b) || isnan((double)(a)) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) || isnan((double)(a)) ? (a) : (b))
