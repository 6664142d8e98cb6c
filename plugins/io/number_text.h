// Numbers to and from text, whatever the locale. The kernel's file first names its number type `item`.
#pragma once

#include "../common/number.h"
#include "c_locale.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { io_longest_number = 400 };

static inline bool io_is_digit(char each)
{
    return each >= '0' && each <= '9';
}

static inline const char *io_after_digits(const char *text)
{
    while (io_is_digit(*text))
        ++text;
    return text;
}

// Whether all of `text` is a number as C writes it in decimal.
static inline bool io_is_plain_number(const char *text)
{
    text += *text == '-' || *text == '+';
    const char *end = io_after_digits(text);
    const bool has_point = *end == '.';
    end = io_after_digits(end + has_point);
    if (end == text + has_point)
        return strcasecmp(text, "inf") == 0 || strcasecmp(text, "infinity") == 0 ||
               strcasecmp(text, "nan") == 0;
    if (*end != 'e' && *end != 'E')
        return *end == '\0';
    const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
    return io_is_digit(*exponent) && *io_after_digits(exponent) == '\0';
}

static inline item io_parse_real(const char *text)
{
    return sizeof(item) == sizeof(float) ? NEAREST(item, strtof(text, NULL))
                                         : NEAREST(item, strtod(text, NULL));
}

// `text` is a plain number. Gives why an item cannot hold it, or NULL.
static inline const char *io_parse_number(const char *text, item *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!IS_INTEGER(item)) {
        *value = io_parse_real(text);
        return isinf((double)*value) && (*digits | 0x20) != 'i' ? "is too large for the item type" : NULL;
    }
    const char *end = io_after_digits(digits);
    uint64_t magnitude;
    errno = 0;
    if (*end == '\0' || (*end == '.' && end[1 + strspn(end + 1, "0")] == '\0')) {
        magnitude = strtoull(digits, NULL, 10);
    } else {
        const double real = strtod(digits, NULL);
        if (real != floor(real) || real > 0x1p53)
            return "is no whole number, which the item type needs";
        magnitude = (uint64_t)real;
    }
    const __int128 exact = *text == '-' ? -(__int128)magnitude : magnitude;
    *value = (item)exact;
    return errno == ERANGE || (__int128)*value != exact ? "is out of the range of the item type" : NULL;
}

// With 0 `digits`, as few as read back as the same item. Gives the length.
static inline size_t io_format_number(char text[static 32], item value, int digits)
{
    if (IS_INTEGER(item))
        return (double)value < 0 ? sprintf(text, "%lld", (long long)value)
                                 : sprintf(text, "%llu", (unsigned long long)value);
    if (isnan((double)value))
        return sprintf(text, "nan");
    for (int tried = sizeof(item) == sizeof(float) ? FLT_DIG : DBL_DIG;; ++tried) {
        const int length = snprintf(text, 32, "%.*g", digits > 0 ? digits : tried, (double)value);
        if (digits > 0 || io_parse_real(text) == value)
            return length;
    }
}
