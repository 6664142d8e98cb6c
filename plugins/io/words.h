// Words from a file, whose encoding may be UTF-8 or a Western code page: to compare, and to quote.
#pragma once

#include "c_locale.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <wctype.h>

// Takes one character off `text`. A byte that starts no UTF-8 character is read as Latin-1.
static inline uint32_t io_take_character(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    const int more = *bytes < 0xc2 ? 0 : *bytes < 0xe0 ? 1 : *bytes < 0xf0 ? 2 : *bytes < 0xf5 ? 3 : 0;
    uint32_t code = more > 0 ? *bytes & 0x3fU >> more : *bytes;
    for (int i = 1; i <= more; ++i) {
        if ((bytes[i] & 0xc0) != 0x80)
            return *bytes;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    *text += more;
    return code;
}

// With a space for any blank, and a small letter for an ASCII capital.
static inline uint32_t io_take_plain_character(const char **text)
{
    const uint32_t code = io_take_character(text);
    return code == 0xa0 || code == '\n' || code == '\t' ? ' '
           : code >= 'A' && code <= 'Z'                 ? code | 0x20
                                                        : code;
}

static inline bool io_are_one_letter(uint32_t a, uint32_t b)
{
    if (a == b || a < 0x80 || b < 0x80)
        return a == b;
    locale_t earlier = io_enter_unicode_c_locale();
    const bool are_one = towupper(a) == towupper(b);
    io_leave_c_locale(earlier);
    return are_one;
}

// Whether they differ in no more than capitals, encoding and the kind of their blanks.
static inline bool io_are_alike(const char *a, const char *b)
{
    while (*a && *b)
        if (!io_are_one_letter(io_take_plain_character(&a), io_take_plain_character(&b)))
            return false;
    return !*a && !*b;
}

enum { io_longest_quote = 40 };

// The start of `text` in whole characters, with a ? for each that a terminal would obey or cannot show.
static inline const char *io_quote(char quote[static io_longest_quote + 8], const char *text)
{
    size_t size = 0;
    while (*text && size < io_longest_quote) {
        const char *start = text;
        const uint32_t code = io_take_character(&text);
        const size_t length = text - start;
        const bool is_plain = code == '\t' || (code >= ' ' && code < 0x7f) || (length > 1 && code >= 0xa0);
        memcpy(quote + size, is_plain ? start : "?", is_plain ? length : 1);
        size += is_plain ? length : 1;
    }
    memcpy(quote + size, *text ? "..." : "\0\0\0", 4);
    return quote;
}

// Valid until the end of the block.
#define IO_QUOTE(text) io_quote((char[io_longest_quote + 8]){0}, text)
