// Tells what one row of a table may be, from its cells: a comment, a heading or data.
#pragma once

#include "../common/text/comments.h"

typedef enum io_row_kind {
    io_comment_row,
    io_text_row,     // holds no number
    io_labelled_row, // holds a number after a word, as a setting does
    io_data_row,     // starts with a number or a time, or holds no text
} io_row_kind;

typedef enum io_verdict { io_is_no_header, io_may_be_header, io_seems_header, io_is_header } io_verdict;

static inline bool io_is_text(const char *cell)
{
    return !io_is_missing(cell) && !io_looks_like_number(cell);
}

static inline size_t io_count_text(const io_cells *cells)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->count; ++i)
        count += io_is_text(io_cell(cells, i));
    return count;
}

// Text that is no date and no time of day, such as 2024-05-01 or 12:30.
static inline bool io_is_label(const char *cell)
{
    const char *end = io_after_digits(cell);
    return io_is_text(cell) && !(end > cell && *end && strchr("-/:.", *end) && io_is_digit(end[1]));
}

// Text that starts with a letter, and so is no mistyped number.
static inline bool io_is_word(const char *cell)
{
    return io_is_text(cell) && (uint8_t)*cell >= 'A';
}

static inline bool io_is_whole_number(const char *cell)
{
    cell += *cell == '-';
    return io_is_digit(*cell) && *io_after_digits(cell) == '\0';
}

// Whether the cells of a row that starts with # look like data, such as an order's number and its total.
static inline bool io_holds_hashed_data(const io_cells *cells, char separator)
{
    if (cells->all < 2 || io_is_digit(io_cell(cells, 0)[1]))
        return cells->all >= 2;
    return separator != ' ' && io_count_text(cells) < cells->all;
}

static inline io_row_kind io_kind_of_row(const char *row, const io_cells *cells, char separator)
{
    if (io_starts_with_hash(row) && (io_is_marked_comment(row) || !io_holds_hashed_data(cells, separator)))
        return io_comment_row;
    if (io_count_text(cells) == 0)
        return io_data_row;
    if (io_count_numbers(cells) == 0)
        return io_text_row;
    // Between blanks, "5 taps" is as likely a title.
    const char *first = io_cell(cells, 0);
    return io_is_label(first) || io_is_missing(first) || (separator == ' ' && !io_is_text(first))
               ? io_labelled_row
               : io_data_row;
}

// Only their words tell an instrument's settings from a table of labels and numbers.
static inline bool io_names_setting(const char *cell)
{
    static const char *const words[] = {
        "record length", "memory length", "interval",   "scale",    "offset",   "rate",     "points",
        "samples",       "sampling",      "trigger",    "firmware", "serial",   "probe",    "segments",
        "units",         "recordlength",  "resolution", "span",     "timebase", "coupling", "bandwidth"};
    for (const char *at = cell; *at; ++at) {
        if (*at == '=' || (*at == ':' && !at[1]))
            return true;
        const bool starts_word = at == cell || at[-1] < 'A' || at[-1] == '_' || *at <= 'Z';
        for (size_t i = 0; starts_word && i < sizeof words / sizeof *words; ++i)
            if (strncasecmp(at, words[i], strlen(words[i])) == 0 && at[strlen(words[i])] < 'a')
                return true;
    }
    return false;
}

// The text after the number that `text` starts with and the blanks around it, or NULL.
static inline const char *io_after_number(const char *text)
{
    char number[64];
    int length = 0;
    return sscanf(text, " %63[-+.0-9eEijnaf] %n", number, &length) == 1 && io_looks_like_number(number)
               ? text + length
               : NULL;
}

// Whether a row starts an array as a program prints it: "[1 2", "array([1,", "h = 1 2", or MATLAB's common
// factor "1.0e+03 *".
static inline bool io_starts_array(const char *row)
{
    static const char name[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_. \t";
    const char *after = io_after_number(row), *end = row + strspn(row, name);
    if (after && *after == '*' && !*io_after_blanks(after + 1, ' '))
        return true;
    if (*end == '=' || (*end == ':' && !strchr(row, ','))) {
        row = end + 1;
        after = io_after_number(row);
        if (after && io_after_number(after + strspn(after, ",;")))
            return true;
        end = row + strspn(row, name);
    }
    const size_t openers = strspn(end, "[({ ");
    if (openers == 0 || (*io_after_blanks(row, ' ') != *end && strncmp(end, "([", 2) != 0))
        return false;
    return io_after_number(end + openers) || strncmp(end + openers, "np.", 3) == 0;
}

// The name that pandas gives to a column that had none.
static inline bool io_is_unnamed(const char *cell)
{
    return !*cell || strncmp(cell, "Unnamed: ", 9) == 0;
}

// pandas numbers unnamed columns from 0, after the columns of its index. `below` is the next row. A lone 0
// can be that header only `in_table`: in a plain list of numbers, such as a window's taps, it is data.
static inline io_verdict io_judge_numbered_header(const io_cells *row, const io_cells *below, char separator,
                                                  bool in_table)
{
    size_t lead = 0, unnamed = 0, whole_below = 0;
    for (; lead < row->count && !io_looks_like_number(io_cell(row, lead)); ++lead)
        unnamed += io_is_unnamed(io_cell(row, lead));
    bool counts_up = lead < row->count && row->count == below->all, is_whole = counts_up;
    for (size_t i = lead; i < row->count; ++i) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i - lead);
        counts_up = counts_up && strcmp(io_cell(row, i), number) == 0;
        is_whole = is_whole && io_is_whole_number(io_cell(row, i));
        whole_below += io_is_whole_number(io_cell(below, i));
    }
    if (lead > 0 && unnamed == lead)
        return !is_whole || !*io_cell(below, 0)       ? io_is_no_header
               : counts_up || *io_cell(row, lead - 1) ? io_is_header
                                                      : io_may_be_header;
    if (counts_up && row->count == 1 && in_table)
        return strchr(io_cell(below, 0), '.') ? io_may_be_header : io_is_no_header;
    if (!counts_up || row->count - lead < 2)
        return io_is_no_header;
    if (separator == ' ')
        return lead == 0 && whole_below == 0 ? io_may_be_header : io_is_no_header;
    return row->count - lead > 2 && whole_below == 0 ? io_seems_header : io_may_be_header;
}
