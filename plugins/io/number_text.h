// Items to and from text. The kernel's file first names its number type `item`.
#pragma once

#include "../common/number.h"
#include "../common/text/numbers.h"

// `text` is a plain number. Gives why an item cannot hold it, or NULL.
static inline const char *io_parse_number(const char *text, item *value)
{
    double real = 0;
    __int128 whole = 0;
    const char *fault = IS_INTEGER(item) ? io_parse_whole(text, (__int128)NEAREST(item, INT64_MIN),
                                                          (__int128)NEAREST(item, UINT64_MAX), &whole)
                                         : io_parse_real(text, sizeof(item) == sizeof(float), &real);
    *value = IS_INTEGER(item) ? (item)whole : NEAREST(item, real);
    return fault;
}

// With 0 `digits`, as few as read back as the same item. Gives the length.
static inline size_t io_format_number(char text[static 32], item value, int digits)
{
    return IS_INTEGER(item) ? io_format_whole(text, (__int128)value)
                            : io_format_real(text, (double)value, sizeof(item) == sizeof(float), digits);
}
