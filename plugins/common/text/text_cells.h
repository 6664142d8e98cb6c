// Writes text as a cell of a table, so that a spreadsheet and a reader both take it for that text.
#pragma once

#include "cells.h"

// Also after blanks, which a spreadsheet may trim, and with the full-width signs of East Asian keyboards.
// Text that has apostrophes before that counts too, so that a reader can always take one off.
static inline bool io_starts_like_formula(const char *text, size_t size)
{
    const char *const end = text + size;
    while (text < end && (*text == '\'' || *text == ' ' || *text == '\n'))
        ++text;
    if (text < end && *text != '\xef')
        return strchr("=+-@\t\r", *text) != NULL;
    const char *const wide_signs[] = {"\uff1d", "\uff0b", "\uff0d", "\uff20"};
    for (size_t i = 0; i < sizeof wide_signs / sizeof *wide_signs && end - text >= 3; ++i)
        if (memcmp(text, wide_signs[i], 3) == 0)
            return true;
    return false;
}

// Without quotes, readers would cut the text, trim its blanks, or take it for a comment or the file's end.
static inline bool io_needs_quotes(const char *text, size_t size)
{
    bool needs = size > 0 && (io_may_be_in_blank(text[0]) || io_may_be_in_blank(text[size - 1]));
    for (size_t i = 0; i < size; ++i) {
        const unsigned char byte = text[i];
        needs |= byte < ' ' || byte == ',' || byte == ';' || byte == '|' || byte == '#' || byte == '"';
    }
    return needs;
}

// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. False if there
// is no memory.
static inline bool io_add_text_cell(io_bytes *row, const char *text, size_t size)
{
    if (!io_make_room(row, 2 * size + 3))
        return false;
    const bool needs_quotes = io_needs_quotes(text, size);
    char *next = row->data + row->size;
    if (needs_quotes)
        *next++ = '"';
    if (io_starts_like_formula(text, size))
        *next++ = '\'';
    for (size_t i = 0; i < size; ++i) {
        *next++ = text[i];
        if (text[i] == '"')
            *next++ = '"';
    }
    if (needs_quotes)
        *next++ = '"';
    row->size = next - row->data;
    return true;
}
