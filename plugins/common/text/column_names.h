// Finds the columns that a user has named, and the header that has them.
#pragma once

#include "comments.h"
#include "words.h"

typedef struct io_names {
    io_cells wanted;
    io_cells header;                    // the row that was tried last
    char nearest[io_longest_quote + 8]; // the row that is most like the wanted header
    long long nearest_line;
    size_t nearest_score;
} io_names;

static inline void io_free_names(const io_names *self)
{
    io_free_cells(&self->wanted);
    io_free_cells(&self->header);
}

// From 1. 0 if it is a name.
static inline size_t io_column_number(const char *wanted)
{
    return *io_after_digits(wanted) == '\0' ? strtoul(wanted, NULL, 10) : 0;
}

// From 1, or 0. The closest match goes first. A writer puts an apostrophe before a name like a formula.
static inline size_t io_find_name(const io_cells *header, const char *name)
{
    for (size_t i = 0; i < header->count; ++i)
        if (strcmp(io_cell(header, i), name) == 0)
            return i + 1;
    for (int is_loose = 0; is_loose < 2; ++is_loose) {
        for (size_t i = 0; i < header->count; ++i) {
            const char *cell = io_cell(header, i);
            if (io_are_alike(cell + (*cell == '\'' && *name != '\''), name, is_loose))
                return i + 1;
        }
    }
    return 0;
}

// The same for a name, for the first of "time|timestamp" that is there, or for a number.
static inline size_t io_find_column(const io_cells *header, const char *wanted)
{
    size_t column = io_find_name(header, wanted);
    for (const char *rest = strchr(wanted, '|') ? wanted : ""; !column && *rest; rest += *rest == '|') {
        char name[256];
        const size_t size = strcspn(rest, "|");
        snprintf(name, sizeof name, "%.*s", (int)size, rest);
        column = io_find_name(header, name);
        rest += size;
    }
    return column ? column : io_column_number(wanted);
}

static inline bool io_is_wanted_header(io_names *self, const char *row, long long line, char separator)
{
    if (!io_split(&self->header, row, separator))
        return false;
    size_t found = 0;
    for (size_t i = 0; i < self->wanted.count; ++i)
        found += io_find_column(&self->header, io_cell(&self->wanted, i)) > 0;
    const size_t width = self->header.count < 1000 ? self->header.count : 1000;
    const size_t score = 1 + 1024 * found + (separator == ' ' ? 0 : width);
    if (score > self->nearest_score) {
        io_quote(self->nearest, row);
        self->nearest_line = line;
        self->nearest_score = score;
    }
    return found == self->wanted.count;
}

// The first of `separators` at which the row has all the wanted names, or 0. It leaves the names in `header`.
// A comment may have them too, as NumPy writes a header.
static inline char io_find_wanted_names(io_names *self, const char *row, long long line,
                                        const char *separators)
{
    for (const char *separator = separators; *separator; ++separator)
        if (io_is_wanted_header(self, row, line, *separator) ||
            (io_starts_with_hash(row) && io_is_wanted_header(self, io_after_hash(row), line, *separator)))
            return *separator;
    return '\0';
}
