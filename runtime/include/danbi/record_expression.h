// What an `expression` parameter needs to work on records: functions of text, units of time, and the filling
// of a result. Its names are short, so a kernel includes it only if it wants them, after its own header.
#pragma once

#include <danbi/expression.h>
#include <danbi/time_text.h>

static const int64_t second __attribute__((unused)) = danbi_second,
                            minute __attribute__((unused)) = INT64_C(60) * danbi_second,
                            hour __attribute__((unused)) = INT64_C(3600) * danbi_second,
                            day __attribute__((unused)) = INT64_C(86400) * danbi_second,
                            no_time __attribute__((unused)) = DANBI_NO_TIME;

static inline bool danbi_holds_at(danbi_text text, danbi_text part, size_t place)
{
    return part.size <= text.size && memcmp(text.start + place, part.start, part.size) == 0;
}

static inline bool danbi_ends_with(danbi_text text, danbi_text part)
{
    return danbi_holds_at(text, part, text.size - part.size);
}

// Gives where `part` first stands, or else the text's size.
static inline size_t danbi_find(danbi_text text, danbi_text part)
{
    for (size_t place = 0; place + part.size <= text.size; ++place)
        if (danbi_holds_at(text, part, place))
            return place;
    return text.size;
}

static inline bool danbi_contains(danbi_text text, danbi_text part)
{
    return part.size == 0 || danbi_find(text, part) < text.size;
}

static inline danbi_text danbi_before(danbi_text text, danbi_text part)
{
    return (danbi_text){text.start, danbi_find(text, part)};
}

static inline danbi_text danbi_after(danbi_text text, danbi_text part)
{
    const size_t place = danbi_find(text, part), end = place < text.size ? place + part.size : place;
    return (danbi_text){text.start + end, text.size - end};
}

// Keeps whole characters of at most `size` bytes.
static inline danbi_text danbi_left(danbi_text text, int64_t size)
{
    size_t kept = size < 0 ? 0 : (size_t)size;
    while (kept > 0 && kept < text.size && (text.start[kept] & 0xc0) == 0x80)
        --kept;
    return (danbi_text){text.start, kept < text.size ? kept : text.size};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `field` is a member, and NEAREST a macro

#define DANBI_ARGUMENT(x)                                                                                    \
    ({                                                                                                       \
        const __auto_type danbi_given = (x);                                                                 \
        _Static_assert(DANBI_IS_TEXT(danbi_given), "this function takes text");                              \
        DANBI_TEXT(danbi_given, DANBI_ROOM(x));                                                              \
    })

// Arithmetic would turn a missing time into a date in 1677, so this fails the kernel's function instead.
#define DANBI_KNOWN_TIME(time)                                                                               \
    ({                                                                                                       \
        if ((time) == DANBI_NO_TIME)                                                                         \
            return danbi_fail(                                                                               \
                k, "the expression reckons with a time that is missing; test it against no_time first");     \
        time;                                                                                                \
    })

#define length(text) ((int64_t)DANBI_ARGUMENT(text).size)
#define starts_with(text, part) danbi_holds_at(DANBI_ARGUMENT(text), DANBI_ARGUMENT(part), 0)
#define ends_with(text, part) danbi_ends_with(DANBI_ARGUMENT(text), DANBI_ARGUMENT(part))
#define contains(text, part) danbi_contains(DANBI_ARGUMENT(text), DANBI_ARGUMENT(part))
#define before(text, part) danbi_before(DANBI_ARGUMENT(text), DANBI_ARGUMENT(part))
#define after(text, part) danbi_after(DANBI_ARGUMENT(text), DANBI_ARGUMENT(part))
#define left(text, size) danbi_left(DANBI_ARGUMENT(text), size)

// The compilers' classes of types are 1 to 4 for integers, 5 for a pointer, 8 for floats and 9 for complex
// ones.
#define DANBI_IS_CLASS(x, number) (__builtin_classify_type(x) == (number))
#define DANBI_IS_NUMBER(x) (__builtin_classify_type(x) < 5 || DANBI_IS_CLASS(x, 8) || DANBI_IS_CLASS(x, 9))
#define DANBI_IF_NUMBER(x, other) __builtin_choose_expr(DANBI_IS_NUMBER(x), x, other)

// A record's padding is part of its bytes, which must not differ from run to run.
#if __has_builtin(__builtin_clear_padding)
#define DANBI_CLEAR_PADDING(record) __builtin_clear_padding(record)
#else
#define DANBI_CLEAR_PADDING(record) (void)(record)
#endif

// Sets a field of `*danbi_record`. The kernel's NEAREST(T, x) converts a number.
#define DANBI_SET_FIELD(field, value)                                                                        \
    {                                                                                                        \
        const __auto_type danbi_value = (value);                                                             \
        __attribute__((unused)) int danbi_no_number = 0;                                                     \
        typedef __typeof__(DANBI_IF_NUMBER(danbi_record->field, 0)) danbi_number;                            \
        _Static_assert(                                                                                      \
            DANBI_IS_TEXT(danbi_record->field) ? DANBI_IS_TEXT(danbi_value)                                  \
            : DANBI_IS_NUMBER(danbi_record->field)                                                           \
                ? DANBI_IS_NUMBER(danbi_value) &&                                                            \
                      DANBI_IS_CLASS(danbi_value, 9) <= DANBI_IS_CLASS(danbi_record->field, 9)               \
                : __builtin_types_compatible_p(__typeof__(danbi_record->field), __typeof__(value)),          \
            "the field " #field " cannot hold a value of this type");                                        \
        const size_t danbi_room = sizeof danbi_record->field;                                                \
        if (DANBI_IS_NUMBER(danbi_value)) {                                                                  \
            DANBI_IF_NUMBER(danbi_record->field, danbi_no_number) =                                          \
                NEAREST(danbi_number, DANBI_IF_NUMBER(danbi_value, 0));                                      \
        } else if (DANBI_IS_TEXT(danbi_value)) {                                                             \
            const danbi_text danbi_new = DANBI_TEXT(danbi_value, DANBI_ROOM(value));                         \
            if (danbi_new.size >= danbi_room)                                                                \
                return danbi_fail(k,                                                                         \
                                  "a text has %zu bytes, and the field '%s' holds %zu; raise its count, "    \
                                  "or cut the text with left()",                                             \
                                  danbi_new.size, #field, danbi_room - 1);                                   \
            memset(&danbi_record->field, 0, danbi_room);                                                     \
            memcpy(&danbi_record->field, danbi_new.start, danbi_new.size);                                   \
        } else {                                                                                             \
            memcpy(&danbi_record->field,                                                                     \
                   __builtin_choose_expr(DANBI_IS_CLASS(danbi_value, 5), danbi_value, &danbi_value),         \
                   danbi_room);                                                                              \
        }                                                                                                    \
    }

// Fills `*record` by a FUNCTION_PARAMETER_sets macro. It returns from the kernel's function, with a failure,
// if a text does not fit.
#define DANBI_BUILD(record, SETS, x)                                                                         \
    do {                                                                                                     \
        const __auto_type danbi_record = (record);                                                           \
        _Static_assert(!DANBI_IS_NUMBER(*danbi_record), "the expression is a record; set `to` to its type"); \
        memset(danbi_record, 0, sizeof *danbi_record);                                                       \
        SETS(DANBI_SET_FIELD, x)                                                                             \
        DANBI_CLEAR_PADDING(danbi_record);                                                                   \
    } while (0)

// Fills `*record` by an expression that is a whole record already.
#define DANBI_COPY(record, value)                                                                            \
    do {                                                                                                     \
        _Static_assert(__builtin_types_compatible_p(__typeof__(*(record)), __typeof__(value)),               \
                       "the output is a record; set `to` to the expression's type, such as f64, or write "   \
                       "the record as { .name = value }");                                                   \
        *(record) = (value);                                                                                 \
        DANBI_CLEAR_PADDING(record);                                                                         \
    } while (0)

// NOLINTEND(bugprone-macro-parentheses)
