// The fields of a record, by which the kernels of this pack work on any record type.
#pragma once

#include "../common/number.h"

#include <danbi/kernel.h>
#include <danbi/time_text.h>

#include <string.h>

typedef enum table_kind { table_signed, table_unsigned, table_real, table_text, table_time } table_kind;

typedef struct table_field {
    const char *name; // such as "path", "at.x" or "taps[2]"
    size_t offset;
    size_t count; // It is 1, except for the bytes of a text and for what table_check_fields refuses.
    table_kind kind;
    size_t size;
} table_field;

// A piece of text that no zero need end.
typedef struct table_span {
    const char *start;
    size_t size;
} table_span;

#define TABLE_i8 table_signed, 1
#define TABLE_i16 table_signed, 2
#define TABLE_i32 table_signed, 4
#define TABLE_i64 table_signed, 8
#define TABLE_u8 table_unsigned, 1
#define TABLE_u16 table_unsigned, 2
#define TABLE_u32 table_unsigned, 4
#define TABLE_u64 table_unsigned, 8
#define TABLE_f32 table_real, 4
#define TABLE_f64 table_real, 8
#define TABLE_cf32 table_real, 8
#define TABLE_cf64 table_real, 16
#define TABLE_text table_text, 1
#define TABLE_time table_time, 8

// This is the X of a generated FUNCTION_fields(X).
#define TABLE_FIELD(name, type, offset, count) {name, offset, count, TABLE_##type},

// An item that is no record is one column.
#define TABLE_NUMBER(T)                                                                                      \
    {"value", 0, IS_COMPLEX(T) ? 2 : 1,                                                                      \
     !IS_INTEGER(T)          ? table_real                                                                    \
     : NUMBER_KIND(T) == 'i' ? table_signed                                                                  \
                             : table_unsigned,                                                               \
     sizeof(T)}

#define TABLE_COUNT(array) (sizeof(array) / sizeof *(array))

static inline danbi_status table_check_fields(const kernel *k, const table_field *fields, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        if (fields[i].kind != table_text && fields[i].count != 1)
            return danbi_fail(k,
                              "`%s` cannot be a column: a complex number must be a field of a record, an "
                              "array has at most 64 elements, and a record at most 1,024 columns",
                              fields[i].name);
    return DANBI_OK;
}

static inline const table_field *table_find_field(const table_field *fields, size_t count, table_span name)
{
    for (size_t i = 0; i < count; ++i)
        if (strlen(fields[i].name) == name.size && memcmp(fields[i].name, name.start, name.size) == 0)
            return &fields[i];
    return NULL;
}

static inline table_span table_span_of(const char *text)
{
    return (table_span){text, strlen(text)};
}

// The range of an integer or a time.

static inline __int128 table_most(const table_field *field)
{
    return UINT64_MAX >> (64 - 8 * field->size + (field->kind != table_unsigned));
}

static inline __int128 table_least(const table_field *field)
{
    return field->kind == table_unsigned ? 0 : -table_most(field) - 1;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `T` is a type
#define TABLE_AT(T, field, record) (*(T *)((char *)(record) + (field)->offset))

static inline __int128 table_whole(const table_field *field, const void *record)
{
    if (field->kind == table_unsigned)
        return field->size == 8   ? TABLE_AT(uint64_t, field, record)
               : field->size == 4 ? TABLE_AT(uint32_t, field, record)
               : field->size == 2 ? TABLE_AT(uint16_t, field, record)
                                  : TABLE_AT(uint8_t, field, record);
    return field->size == 8   ? TABLE_AT(int64_t, field, record)
           : field->size == 4 ? TABLE_AT(int32_t, field, record)
           : field->size == 2 ? TABLE_AT(int16_t, field, record)
                              : TABLE_AT(int8_t, field, record);
}

static inline double table_real_of(const table_field *field, const void *record)
{
    return field->size == 4 ? TABLE_AT(float, field, record) : TABLE_AT(double, field, record);
}

static inline table_span table_text_of(const table_field *field, const void *record)
{
    const char *start = (const char *)record + field->offset;
    return (table_span){start, strnlen(start, field->count)};
}

// `value` lies in the field's range.
static inline void table_set_whole(const table_field *field, void *record, __int128 value)
{
    if (field->size == 8)
        TABLE_AT(uint64_t, field, record) = (uint64_t)value;
    else if (field->size == 4)
        TABLE_AT(uint32_t, field, record) = (uint32_t)value;
    else if (field->size == 2)
        TABLE_AT(uint16_t, field, record) = (uint16_t)value;
    else
        TABLE_AT(uint8_t, field, record) = (uint8_t)value;
}

static inline void table_set_real(const table_field *field, void *record, double value)
{
    if (field->size == 4)
        TABLE_AT(float, field, record) = (float)value;
    else
        TABLE_AT(double, field, record) = value;
}
