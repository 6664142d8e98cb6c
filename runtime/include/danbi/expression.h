// The generator writes these for the casts and shifts of an `expression` parameter. C leaves them undefined
// out of range, and there a loop's vector body and its tail would give different results. It also writes them
// for comparisons of text, where C would compare addresses.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type, and `SHIFT` an operator

#define DANBI_IS_INTEGER(x) (__builtin_classify_type(+(x)) == __builtin_classify_type(0))
#define DANBI_GREATEST(T) ((T)(UINT64_MAX >> (64 - 8 * sizeof(T) + ((T)(-1) < 1))))

// Gives (T)x for an integer type T. A float beyond T's range gives the nearest T, and NaN gives 0.
#define DANBI_CAST(T, x)                                                                                     \
    ({                                                                                                       \
        const __auto_type danbi_from = __real__(+(x));                                                       \
        const T danbi_high = DANBI_GREATEST(T), danbi_low = (T)~danbi_high;                                  \
        DANBI_IS_INTEGER(danbi_from)                       ? (T)danbi_from                                   \
        : danbi_from >= (__typeof__(danbi_from))danbi_high ? danbi_high                                      \
        : danbi_from <= (__typeof__(danbi_from))danbi_low  ? danbi_low                                       \
        : danbi_from != danbi_from                         ? (T)0                                            \
                                                           : (T)danbi_from;                                  \
    })

// A count that is negative, or at least the width, shifts every bit out.
#define DANBI_SHIFT(x, SHIFT, count)                                                                         \
    ({                                                                                                       \
        const __auto_type danbi_bits = +(x);                                                                 \
        const uint64_t danbi_count = (count) | 0, danbi_width = 8 * sizeof danbi_bits;                       \
        danbi_count < danbi_width ? danbi_bits SHIFT danbi_count                                             \
                                  : danbi_bits SHIFT(danbi_width - 1) SHIFT 1;                               \
    })

// All or part of a record's text, or of a string literal.
typedef struct danbi_text {
    const char *start;
    size_t size;
} danbi_text;

static inline danbi_text danbi_text_within(const char *start, size_t room)
{
    const char *end = room ? (const char *)__builtin_memchr(start, 0, room) : start + __builtin_strlen(start);
    const danbi_text text = {start, end ? (size_t)(end - start) : room};
    return text;
}

// Orders by the bytes, which in UTF-8 is by the characters' numbers.
static inline int danbi_text_order(danbi_text a, danbi_text b)
{
    const int order = __builtin_memcmp(a.start, b.start, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

#define DANBI_IS_TEXT(x) _Generic((x), char *: 1, const char *: 1, danbi_text: 1, default: 0)
#define DANBI_NUMBER(x) _Generic((x), char *: 0, const char *: 0, danbi_text: 0, default: (x))
#define DANBI_CHARACTERS(x) _Generic((x), char *: (x), const char *: (x), default: "")

// The size of an array of characters, or 0 for anything else. A field that was read raw may lack its zero.
#define DANBI_ROOM(x) sizeof(x) * _Generic((__typeof__(x) *)0, char (*)[]: 1, const char (*)[]: 1, default: 0)

// The danbi_text of a variable that holds any kind of text. It is empty for a number.
#define DANBI_TEXT(x, room)                                                                                  \
    _Generic((x), danbi_text: (x), default: danbi_text_within(DANBI_CHARACTERS(x), room))

#define DANBI_COMPARE(a, SIGN, b)                                                                            \
    ({                                                                                                       \
        const __auto_type danbi_a = (a);                                                                     \
        const __auto_type danbi_b = (b);                                                                     \
        _Static_assert(DANBI_IS_TEXT(danbi_a) == DANBI_IS_TEXT(danbi_b),                                     \
                       "text is compared with a number; a time is written as time(...) around its text");    \
        DANBI_IS_TEXT(danbi_a)                                                                               \
        ? danbi_text_order(DANBI_TEXT(danbi_a, DANBI_ROOM(a)), DANBI_TEXT(danbi_b, DANBI_ROOM(b))) SIGN 0    \
        : DANBI_NUMBER(danbi_a) SIGN DANBI_NUMBER(danbi_b);                                                  \
    })

#define DANBI_NO_SUCH_TIME(text)                                                                             \
    ({                                                                                                       \
        _Static_assert(0, text " is no time such as 2024-05-01T12:30:00Z");                                  \
        0;                                                                                                   \
    })

// NOLINTEND(bugprone-macro-parentheses)
