// Cuts a row of text into cells, and tells what a cell looks like.
#pragma once

#include "bytes.h"
#include "number_text.h"

typedef struct io_cells {
    io_bytes text;   // each cell without its quotes and outer blanks, and ended by a zero
    io_bytes starts; // an array of size_t
    size_t count;    // without the empty ones at the end
    size_t all;      // with them
} io_cells;

static inline const char *io_cell(const io_cells *cells, size_t index)
{
    return index < cells->all ? cells->text.data + ((const size_t *)cells->starts.data)[index] : "";
}

static inline void io_free_cells(const io_cells *cells)
{
    free(cells->text.data);
    free(cells->starts.data);
}

// The length of the blank that `text` starts with. It may be a no-break space, or the byte-order mark of a
// second file that was joined on.
static inline size_t io_blank_at(const char *text, char separator)
{
    if (*text == ' ' || (*text == '\t' && separator != '\t'))
        return 1;
    if (text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf')
        return 3;
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static inline const char *io_after_blanks(const char *text, char separator)
{
    while (io_blank_at(text, separator))
        text += io_blank_at(text, separator);
    return text;
}

// A separator of ' ' stands for any run of blanks. False if there is no memory.
static inline bool io_split(io_cells *cells, const char *row, char separator)
{
    cells->text.size = cells->starts.size = cells->count = cells->all = 0;
    if (!io_make_room(&cells->text, strlen(row) + 1))
        return false;
    char *const text = cells->text.data;
    for (size_t size = 0;; ++row) {
        const size_t start = size;
        row = io_after_blanks(row, separator);
        if (*row == '"') {
            for (++row; *row && (*row != '"' || row[1] == '"'); ++row) {
                row += *row == '"';
                text[size++] = *row;
            }
            row += *row == '"';
        }
        size_t kept = size;
        while (*row && *row != separator && !(separator == ' ' && *row == '\t')) {
            const size_t blank = io_blank_at(row, separator);
            memcpy(text + size, row, blank ? blank : 1);
            size += blank ? blank : 1;
            row += blank ? blank : 1;
            kept = blank ? kept : size;
        }
        text[kept] = '\0';
        size = kept + 1;
        if (!io_append(&cells->starts, &start, sizeof start))
            return false;
        ++cells->all;
        cells->count = kept > start ? cells->all : cells->count;
        if (!*row)
            return true;
    }
}

// Whether the line ends inside a quoted cell, which then goes on in the next.
static inline bool io_ends_in_quotes(const char *line, size_t size, bool starts_in_quotes)
{
    bool is_open = starts_in_quotes;
    for (const char *quote = line; (quote = memchr(quote, '"', line + size - quote)); ++quote)
        is_open = !is_open && (quote == line || strchr(",;\t|\"", quote[-1]));
    return is_open;
}

static inline bool io_is_missing(const char *cell)
{
    return !*cell ||
           (!io_is_digit(*cell) && (strcasecmp(cell, "NA") == 0 || strcasecmp(cell, "N/A") == 0 ||
                                    strcasecmp(cell, "#N/A") == 0 || strcasecmp(cell, "null") == 0));
}

// The length of a separator of thousands at `text`, if exactly three digits follow it. Else 0.
static inline size_t io_grouping_at(const char *text, char mark)
{
    // With the no-break spaces and the typographer's apostrophe.
    const bool is_wide = strncmp(text, "\xe2\x80\xaf", 3) == 0 || strncmp(text, "\xe2\x80\x99", 3) == 0;
    const size_t length = *text == (mark == '.' ? ',' : '.') || strchr("' ", *text) ? 1
                          : strncmp(text, "\xc2\xa0", 2) == 0                       ? 2
                          : is_wide                                                 ? 3
                                                                                    : 0;
    return length > 0 && io_after_digits(text + length) == text + length + 3 ? length : 0;
}

// Respells a cell as a plain number, if it is one with this decimal mark.
static inline bool io_respell(char plain[static io_longest_number], const char *cell, char mark)
{
    size_t size = 0;
    if (strncmp(cell, "\xe2\x88\x92", 3) == 0) { // the typographer's minus
        plain[size++] = '-';
        cell += 3;
    } else if (*cell == '-' || *cell == '+') {
        plain[size++] = *cell++;
    }
    if (strcmp(cell, "\xe2\x88\x9e") == 0) // the sign of infinity, for a sample that is out of range
        cell = "inf";
    bool may_group = *cell != '0' && io_is_digit(*cell) && io_after_digits(cell) <= cell + 3;
    for (; *cell && size < io_longest_number - 1; ++cell) {
        if (!io_is_digit(*cell)) {
            const size_t grouping = may_group ? io_grouping_at(cell, mark) : 0;
            may_group = grouping > 0;
            cell += grouping;
            if (*cell == '.' && mark != '.')
                return false;
        }
        plain[size++] = *cell == mark ? '.' : *cell;
    }
    plain[size] = '\0';
    return !*cell && io_is_plain_number(plain);
}

// Cuts a complex number such as 1+2j, -3i or (1.0-2.0j) into two plain numbers.
static inline bool io_split_complex(const char *cell, char real[static io_longest_number],
                                    char imaginary[static io_longest_number])
{
    size_t size = strlen(cell);
    if (*cell == '(' && cell[size - 1] == ')') {
        ++cell;
        size -= 2;
    }
    if (size < 2 || size >= io_longest_number || (cell[size - 1] != 'j' && cell[size - 1] != 'i'))
        return false;
    size_t cut = --size - 1;
    while (cut > 0 && !((cell[cut] == '+' || cell[cut] == '-') && (cell[cut - 1] | 0x20) != 'e'))
        --cut;
    snprintf(imaginary, io_longest_number, "%.*s", (int)(size - cut), cell + cut);
    if (!io_is_plain_number(imaginary))
        return false;
    snprintf(real, io_longest_number, "%.*s", cut > 0 ? (int)cut : 1, cut > 0 ? cell : "0");
    return io_is_plain_number(real);
}

// With either decimal mark, or complex.
static inline bool io_looks_like_number(const char *cell)
{
    char plain[io_longest_number];
    return io_respell(plain, cell, '.') || io_respell(plain, cell, ',') ||
           io_split_complex(cell, plain, plain);
}

static inline size_t io_count_numbers(const io_cells *cells)
{
    size_t numbers = 0;
    for (size_t i = 0; i < cells->count; ++i)
        numbers += io_looks_like_number(io_cell(cells, i));
    return numbers;
}
