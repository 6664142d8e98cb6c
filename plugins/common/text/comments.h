// Tells the comments of a table from rows whose first cell starts with #.
#pragma once

#include "cells.h"

// A spreadsheet fills a cell with # if its column is too narrow. A rule of # has no number after it.
static inline bool io_starts_with_overflow(const char *row)
{
    const char *end = row + strspn(row, "#");
    if (end < row + 2 || !*end || !strchr(",;|\t", *end))
        return false;
    for (const char *cut = end; cut; cut = strchr(cut + 1, *end))
        if (io_is_digit(cut[1 + strspn(cut + 1, " \"+-.")]))
            return true;
    return false;
}

// A spreadsheet's ####, #N/A, #DIV/0! or #NAME? does not count.
static inline bool io_starts_with_hash(const char *row)
{
    row = io_after_blanks(row, '\t');
    if (*row != '#' || io_starts_with_overflow(row))
        return false;
    const size_t end = 1 + strspn(row + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return end == 1 || (row[end] != '!' && row[end] != '?' && strncmp(row, "#N/A", 4) != 0);
}

static inline const char *io_after_hash(const char *row)
{
    return row + strspn(row, "# ");
}

// A # that a blank or another # follows always starts a comment.
static inline bool io_is_marked_comment(const char *row)
{
    return io_starts_with_hash(row) && strchr(" \t#\n", io_after_blanks(row, '\t')[1]);
}
