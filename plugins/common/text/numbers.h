// Numbers to and from text. The caller enters the C locale first.
#pragma once

#include "c_locale.h"

#include <danbi/kernel.h>

#include <float.h>
#include <math.h>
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

static inline double io_round_text(const char *text, bool is_float)
{
    return is_float ? strtof(text, NULL) : strtod(text, NULL);
}

// These two take a plain number, and give why the type cannot hold it, or NULL.

static inline const char *io_parse_real(const char *text, bool is_float, double *value)
{
    *value = io_round_text(text, is_float);
    return isinf(*value) && !strpbrk(text, "iI") ? "is too large for the item type" : NULL;
}

static inline const char *io_parse_whole(const char *text, __int128 least, __int128 most, __int128 *value)
{
    const char *digits = text + (*text == '-' || *text == '+'), *end = io_after_digits(digits);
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
    *value = *text == '-' ? -(__int128)magnitude : magnitude;
    return errno == ERANGE || *value < least || *value > most ? "is out of the range of the item type" : NULL;
}

// These two give the length. With 0 `digits`, a float has as few as read back as the same number.

static inline size_t io_format_real(char text[static 32], double value, bool is_float, int digits)
{
    if (isnan(value))
        return sprintf(text, "nan");
    for (int tried = is_float ? FLT_DIG : DBL_DIG;; ++tried) {
        const int length = snprintf(text, 32, "%.*g", digits > 0 ? digits : tried, value);
        if (digits > 0 || io_round_text(text, is_float) == value)
            return length;
    }
}

// `value` has at most 64 bits beside its sign.
static inline size_t io_format_whole(char text[static 32], __int128 value)
{
    uint64_t magnitude = (uint64_t)(value < 0 ? -value : value);
    size_t length = 1 + (value < 0);
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        ++length;
    text[0] = '-';
    text[length] = '\0';
    for (size_t i = length; i-- > (size_t)(value < 0); magnitude /= 10)
        text[i] = (char)('0' + magnitude % 10);
    return length;
}
