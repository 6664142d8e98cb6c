// What io.read_numbers and io.read_csv share: rows, their separator, and their decimal mark. The kernel's
// file defines io_take_row, which gets each row that is not blank. It first names its item type
// `whole_item`, and the type of that item's real part `item`.
#pragma once

#include "../common/text/words.h"
#include "number_text.h"
#include "row_kinds.h"
#include "text.h"

typedef struct io_table {
    io_text text;
    io_bytes row;          // may span lines
    long long lines, line; // that were read, and where the row starts
    bool is_in_quotes, follows_blank;
    io_cells cells;
    char separator, mark;                     // 0 until known
    long long mark_line;                      // that decided it, or 0 if the graph did
    char doubtful_cell[io_longest_quote + 8]; // that decided it by custom, until another bears that out
    io_bytes items;                           // not yet pushed
} io_table;

static danbi_status io_take_row(const kernel *k, const char *row);

#define IO_FAIL_IN_ROW(k, table, format, ...)                                                                \
    danbi_fail(k, "%s, line %lld: " format, (table)->text.stream.name,                                       \
               (table)->line __VA_OPT__(, ) __VA_ARGS__)

static inline danbi_status io_open_table(const kernel *k, io_table *self)
{
    self->separator = io_character_named(k->params.separator);
    self->mark = io_character_named(k->params.decimal);
    return io_open_text(k, &self->text);
}

static inline danbi_status io_close_table(const kernel *k, io_table *self)
{
    free(self->row.data);
    free(self->items.data);
    io_free_cells(&self->cells);
    return io_close_text(k, &self->text);
}

// Splits a row into `cells` at the separator that gives the most numbers and no cut ones, and gives that. It
// is ';' for a row of one cell, and 0 if there is no memory.
static inline char io_split_anyhow(io_table *self, const char *row)
{
    char best = self->separator;
    for (const char *each = "\t;|"; !best && *each; ++each)
        if (strchr(row, *each) && io_split(&self->cells, row, *each) && self->cells.all > 1 &&
            (io_count_numbers(&self->cells) > 0 || io_count_text(&self->cells) == 0))
            best = *each;
    // "1,5 2,5" is two numbers, and "1, 5" and "New York,5" have commas between their cells.
    if (!best && io_split(&self->cells, row, ' ') && self->cells.count > 1 &&
        io_count_numbers(&self->cells) > 0 && !strstr(row, ", ") && !strstr(row, " ,") &&
        (!strchr(row, ',') || io_count_numbers(&self->cells) == self->cells.count))
        best = ' ';
    if (!best)
        best = io_split(&self->cells, row, ',') && self->cells.all > 1 ? ',' : ';';
    return io_split(&self->cells, row, best) ? best : '\0';
}

// Settles the separator by the first row of numbers, and by the row above it, which may be NULL.
static inline danbi_status io_settle_separator(const kernel *k, io_table *self, const char *row,
                                               const char *above)
{
    char separator = io_split_anyhow(self, row);
    char plain[io_longest_number];
    if (!self->separator && separator == ',' && self->mark != '.' && self->cells.all == 2 &&
        io_respell(plain, io_after_blanks(row, ','), ',')) {
        const bool is_one_column = self->mark == ',' || (above && !strchr(above, ','));
        if (!IS_INTEGER(item) && !above && !is_one_column)
            return IO_FAIL_IN_ROW(k, self, "\"%s\" may be one number or two; set `decimal` to \",\" or \".\"",
                                  IO_QUOTE(row));
        if (is_one_column && !self->mark && io_respell(plain, io_after_blanks(row, ','), '.'))
            return IO_FAIL_IN_ROW(k, self,
                                  "the comma in \"%s\" may mark decimals, thousands or a second number; "
                                  "set `separator` and `decimal`",
                                  IO_QUOTE(row));
        separator = is_one_column && (!IS_INTEGER(item) || self->mark == ',') ? ';' : ',';
    }
    if (!self->separator && separator == ' ' && above && !strpbrk(above, " \t") &&
        io_looks_like_number(row)) {
        danbi_warn(k,
                   "%s, line %lld: \"%s\" is taken for one number, since its header is one word; "
                   "`separator` settles that",
                   self->text.stream.name, self->line, IO_QUOTE(row));
        separator = ';';
    }
    self->separator = separator;
    return separator ? DANBI_OK : danbi_fail(k, "out of memory");
}

static inline danbi_status io_settle_mark(const kernel *k, io_table *self, const char *cell)
{
    const io_mark_guess guess = io_guess_mark(cell, self->separator);
    if (guess.is_open)
        return IO_FAIL_IN_ROW(k, self, IO_OPEN_MARK, IO_QUOTE(cell));
    self->mark = guess.mark;
    self->mark_line = self->line;
    if (guess.is_doubtful && self->cells.all > 1)
        io_quote(self->doubtful_cell, cell);
    return DANBI_OK;
}

static inline void io_warn_of_doubtful_mark(const kernel *k, io_table *self)
{
    if (*self->doubtful_cell)
        danbi_warn(k, "%s, line %lld: " IO_DOUBTFUL_MARK, self->text.stream.name, self->mark_line,
                   self->doubtful_cell);
    *self->doubtful_cell = '\0';
}

static inline danbi_status io_add_number(const kernel *k, io_table *self, const char *cell)
{
    char plain[io_longest_number];
    item value = NEAREST(item, NAN);
    if (!self->mark && strpbrk(cell, ".,") && io_settle_mark(k, self, cell) != DANBI_OK)
        return DANBI_FAILED;
    if (*self->doubtful_cell && strchr(cell, '.') && !io_respell(plain, cell, ','))
        *self->doubtful_cell = '\0';
    if (io_is_missing(cell)) {
        if (IS_INTEGER(item))
            return IO_FAIL_IN_ROW(k, self,
                                  "a number is missing, and only a float type can hold that, as NaN");
    } else if (io_respell(plain, cell, self->mark ? self->mark : '.')) {
        const char *fault = io_parse_number(plain, &value);
        if (fault)
            return IO_FAIL_IN_ROW(k, self, "%s %s", IO_QUOTE(cell), fault);
    } else if (!io_looks_like_number(cell)) {
        return IO_FAIL_IN_ROW(
            k, self, "\"%s\" is no number; correct it, start the line with \"# \", or `skip` past it",
            IO_QUOTE(cell));
    } else if (io_split_complex(cell, plain, plain)) {
        return IO_FAIL_IN_ROW(k, self, "\"%s\" is complex, which only cf32 and cf64 can hold",
                              IO_QUOTE(cell));
    } else if (self->mark_line > 0) {
        return IO_FAIL_IN_ROW(k, self,
                              "\"%s\" does not have the decimal mark '%c' of line %lld; set `decimal`",
                              IO_QUOTE(cell), self->mark, self->mark_line);
    } else {
        return IO_FAIL_IN_ROW(k, self, "\"%s\" does not have the decimal mark '%c' that `decimal` sets",
                              IO_QUOTE(cell), self->mark);
    }
    return io_append(&self->items, &value, sizeof value) ? DANBI_OK : danbi_fail(k, "out of memory");
}

// Adds one of a row's `count` numbers. For a complex type, a row of one number is a real item, and a row of
// two is the parts of one item, unless the cells are complex themselves.
static inline danbi_status io_add_cell(const kernel *k, io_table *self, const char *cell, size_t count)
{
    char real[io_longest_number], imaginary[io_longest_number];
    if (!IS_COMPLEX(whole_item))
        return io_add_number(k, self, cell);
    bool has_complex_cell = false;
    for (size_t i = 0; i < self->cells.count && !has_complex_cell; ++i)
        has_complex_cell = io_split_complex(io_cell(&self->cells, i), real, imaginary);
    if (!has_complex_cell && count > 2)
        return IO_FAIL_IN_ROW(k, self,
                              "it is open how %zu real numbers make complex items; give a row one number, "
                              "the two parts of one, or cells such as 1+2j",
                              count);
    const bool is_complex = io_split_complex(cell, real, imaginary);
    const danbi_status status = io_add_number(k, self, is_complex ? real : cell);
    return status != DANBI_OK || (!has_complex_cell && count == 2)
               ? status
               : io_add_number(k, self, is_complex ? imaginary : "0");
}

static inline danbi_status io_take_table_line(const kernel *k, io_table *self, const char *line, size_t size)
{
    if (++self->lines <= k->params.skip)
        return DANBI_OK;
    if (!self->is_in_quotes) {
        self->row.size = 0;
        self->line = self->lines;
    }
    const bool is_comment = !self->is_in_quotes && io_is_marked_comment(line);
    self->is_in_quotes = !is_comment && io_ends_in_quotes(line, size, self->is_in_quotes, '\0');
    if (self->row.size > io_longest_line || !io_append(&self->row, line, size + self->is_in_quotes))
        return IO_FAIL_IN_ROW(k, self, "the row is too long; a quote may be missing");
    const char *row = self->row.data;
    if (self->is_in_quotes)
        return DANBI_OK;
    const bool is_blank = io_is_blank_row(row);
    const danbi_status status = is_blank ? DANBI_OK : io_take_row(k, row);
    self->follows_blank = is_blank;
    return status;
}

static inline bool io_push_items(const kernel *k, io_table *self)
{
    const size_t count = self->items.size / sizeof(whole_item);
    self->items.size = 0;
    return PUSH_ALL(k->out, (const whole_item *)self->items.data, count);
}

// One firing. DANBI_DONE with `text.decoder.has_ended` means that every row has been taken.
static inline danbi_status io_read_rows(const kernel *k, io_table *self)
{
    danbi_status status = io_decode_more(k, &self->text);
    if (status == DANBI_DONE && self->text.decoder.has_ended && self->is_in_quotes)
        return IO_FAIL_IN_ROW(k, self, "a quote is not closed");
    locale_t earlier = io_enter_c_locale();
    size_t size;
    for (const char *line; status == DANBI_OK && (line = io_take_line(&self->text, &size));)
        status = io_take_table_line(k, self, line, size);
    io_leave_c_locale(earlier);
    if (status == DANBI_DONE && self->text.decoder.has_ended)
        io_warn_of_doubtful_mark(k, self);
    return status == DANBI_OK && !io_push_items(k, self) ? DANBI_DONE : status;
}
