// Reads the commonest numbers exactly, and many times faster than the C library.
#pragma once

#include "fields.h"

static const uint64_t table_tens[] = {1,
                                      10,
                                      100,
                                      1000,
                                      10000,
                                      100000,
                                      1000000,
                                      10000000,
                                      100000000,
                                      1000000000,
                                      10000000000,
                                      100000000000,
                                      1000000000000,
                                      10000000000000,
                                      100000000000000,
                                      1000000000000000,
                                      10000000000000000,
                                      100000000000000000};

// The number `digits` / 10^`decimals`.
typedef struct table_decimal {
    uint64_t digits;
    size_t decimals;
    bool is_negative;
} table_decimal;

// Takes up to 19 characters after a minus: digits, with the decimal `mark` between two of them.
static inline bool table_read_short_number(table_span cell, char mark, table_decimal *number)
{
    const char *at = cell.start, *const end = at + cell.size, *point = NULL;
    *number = (table_decimal){.is_negative = at < end && *at == '-'};
    at += number->is_negative;
    if (at == end || end - at > 19 || *at == mark || end[-1] == mark)
        return false;
    for (; at < end; ++at) {
        const unsigned digit = (unsigned char)*at - '0';
        if (digit <= 9)
            number->digits = number->digits * 10 + digit;
        else if (*at == mark && !point)
            point = at;
        else
            return false;
    }
    number->decimals = point ? end - point - 1 : 0;
    return true;
}

// Gives false unless one exact step makes the field's value. A quotient of two numbers that the type holds
// exactly is rounded once, and so rightly.
static inline bool table_set_short_number(const table_field *field, void *record, table_decimal number)
{
    if (field->kind != table_real) {
        const __int128 whole = number.is_negative ? -(__int128)number.digits : number.digits;
        table_set_whole(field, record, whole);
        return number.decimals == 0 && whole >= table_least(field) && whole <= table_most(field);
    }
    const bool is_float = field->size == sizeof(float);
    if (number.digits >> (is_float ? 24 : 53) || (is_float && number.decimals > 10))
        return false;
    const double size = is_float ? (float)number.digits / (float)table_tens[number.decimals]
                                 : (double)number.digits / (double)table_tens[number.decimals];
    table_set_real(field, record, number.is_negative ? -size : size);
    return true;
}
