// Compares and quotes words in UTF-8.
#pragma once

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline UChar32 io_take_character(const char **text)
{
    int32_t size = 0;
    UChar32 code;
    U8_NEXT_OR_FFFD(*text, size, -1, code); // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    *text += size;
    return code;
}

// Takes one character off `text`, with its case folded, and with a space for any blank.
static inline UChar32 io_take_plain_character(const char **text, bool is_loose)
{
    const UChar32 code = io_take_character(text);
    const bool is_blank = code == 0xa0 || code == '\n' || code == '\t';
    return is_blank || (is_loose && (code == '_' || code == '-')) ? ' '
                                                                  : u_foldCase(code, U_FOLD_CASE_DEFAULT);
}

// Whether they differ in no more than capitals and the kind of their blanks, which with `is_loose` include _
// and -.
static inline bool io_are_alike(const char *a, const char *b, bool is_loose)
{
    while (*a && *b)
        if (io_take_plain_character(&a, is_loose) != io_take_plain_character(&b, is_loose))
            return false;
    return !*a && !*b;
}

enum { io_longest_quote = 40 };

// The start of `text` in whole characters, with a ? for each that a terminal would obey.
static inline const char *io_quote(char quote[static io_longest_quote + 8], const char *text)
{
    size_t size = 0;
    while (*text && size < io_longest_quote) {
        const char *start = text;
        const UChar32 code = io_take_character(&text);
        const size_t length = text - start;
        const bool is_plain = code == '\t' || u_charType(code) != U_CONTROL_CHAR;
        memcpy(quote + size, is_plain ? start : "?", is_plain ? length : 1);
        size += is_plain ? length : 1;
    }
    memcpy(quote + size, *text ? "..." : "\0\0\0", 4);
    return quote;
}

// Valid until the end of the block.
#define IO_QUOTE(text) io_quote((char[io_longest_quote + 8]){0}, text)
