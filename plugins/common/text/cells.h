// Cuts a row of text into cells, and tells what a cell looks like.
#pragma once

#include "bytes.h"
#include "numbers.h"

typedef struct io_cells {
    io_bytes text;        // each cell without its quotes and outer blanks, and ended by a zero
    io_bytes starts;      // an array of size_t
    size_t count;         // without the empty ones at the end
    size_t all;           // with them
    bool has_loose_quote; // A cell's quote is not closed, or text follows it.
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

// The character that a parameter such as `separator` names. It is 0 for "auto".
static inline char io_character_named(const char *name)
{
    return strcmp(name, "auto") == 0    ? '\0'
           : strcmp(name, "tab") == 0   ? '\t'
           : strcmp(name, "space") == 0 ? ' '
                                        : *name;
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

// Whether a blank may start or end with this byte. A control character counts too.
static inline bool io_may_be_in_blank(char each)
{
    const unsigned char byte = each;
    return byte <= ' ' || byte == 0xc2 || byte == 0xa0 || byte == 0xef || byte == 0xbf;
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
    cells->has_loose_quote = false;
    if (!io_make_room(&cells->text, strlen(row) + 1))
        return false;
    char *const text = cells->text.data;
    for (size_t size = 0;; ++row) {
        const size_t start = size;
        row = io_after_blanks(row, separator);
        const bool is_quoted = *row == '"';
        if (is_quoted) {
            for (++row; *row && (*row != '"' || row[1] == '"'); ++row) {
                row += *row == '"';
                text[size++] = *row;
            }
            cells->has_loose_quote |= *row != '"';
            row += *row == '"';
        }
        size_t kept = size;
        while (*row && *row != separator && !(separator == ' ' && *row == '\t')) {
            const size_t blank = io_blank_at(row, separator);
            memcpy(text + size, row, blank ? blank : 1);
            size += blank ? blank : 1;
            row += blank ? blank : 1;
            kept = blank ? kept : size;
            cells->has_loose_quote |= is_quoted && !blank;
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

// Whether a quote stands first in its cell. A `separator` of 0 stands for any but the blank.
static inline bool io_opens_cell(const char *lines, const char *quote, char separator)
{
    while (quote > lines && (quote[-1] == ' ' || (quote[-1] == '\t' && separator && separator != '\t')))
        --quote;
    return quote == lines || quote[-1] == '\n' ||
           (separator ? quote[-1] == separator : !!strchr(",;\t|", quote[-1]));
}

// Whether whole lines end inside a quoted cell, which then goes on in the next.
static inline bool io_ends_in_quotes(const char *lines, size_t size, bool starts_in_quotes, char separator)
{
    bool is_open = starts_in_quotes;
    const char *after_closing = NULL; // A quote here is the second of a doubled one.
    for (const char *quote = lines; (quote = memchr(quote, '"', lines + size - quote)); ++quote) {
        after_closing = is_open ? quote + 1 : after_closing;
        is_open = !is_open && (quote == after_closing || io_opens_cell(lines, quote, separator));
    }
    return is_open;
}

// Spreadsheets write the separators of an empty row, and DOS ends a file with Ctrl-Z.
static inline bool io_is_blank_row(const char *row)
{
    return !row[strspn(row, " \t,;|\x1a")];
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

typedef struct io_mark_guess {
    char mark;        // 0 if the cell is no number, or is open
    bool is_open;     // Its comma may mark decimals or thousands.
    bool is_doubtful; // Its point stands between semicolons, where 1.234 is mostly more than a thousand.
} io_mark_guess;

// Finds the decimal mark in the first cell that has a point or a comma. One such as 1,234 fits both marks,
// and follows custom: a point is a decimal point, and between semicolons a comma is a decimal comma.
static inline io_mark_guess io_guess_mark(const char *cell, char separator)
{
    char plain[io_longest_number];
    const bool fits_point = io_respell(plain, cell, '.'), fits_comma = io_respell(plain, cell, ',');
    if (!fits_point || !fits_comma)
        return (io_mark_guess){.mark = (char)(fits_point ? '.' : fits_comma ? ',' : '\0')};
    if (strchr(cell, '.'))
        return (io_mark_guess){.mark = '.', .is_doubtful = separator == ';'};
    return separator == ';' ? (io_mark_guess){.mark = ','} : (io_mark_guess){.is_open = true};
}

// These formats take the cell.
#define IO_OPEN_MARK "the comma in \"%s\" may mark decimals or thousands; set `decimal` to \",\" or \".\""
#define IO_DOUBTFUL_MARK                                                                                     \
    "the point in \"%s\" is taken for a decimal point, but may mark thousands; set `decimal` to \".\" or "   \
    "\",\""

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
