// Finds where a table's data starts. The rows above that are its heading: titles, settings, names and units.
// Rows are held back until one shows what the data looks like. The kernel's file defines io_begin_data and
// io_take_data, and passes each row to io_sort_row.
#pragma once

#include "held_rows.h"

// Settings look like rows of data that start with a label. No block of settings is this long.
enum { io_most_settings = 100 };

// The held row `start` is the first of the data, and `above` is the header or NULL.
static danbi_status io_begin_data(const kernel *k, size_t start, const char *above);
static danbi_status io_take_data(const kernel *k, const char *row);

// Whether one of the first `count` held rows names a setting. A first row of text may be a table's header.
static inline bool io_holds_settings(io_table *table, const io_heading *self, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        const io_held_row *row = io_held(self, i);
        if (row->kind != io_comment_row && (row->kind != io_text_row || io_row_above(self, i)) &&
            io_split_anyhow(table, row->text) && io_names_setting(io_cell(&table->cells, 0)))
            return true;
    }
    return false;
}

// Whether a held row may be a row of the same table as the model: it has a number where the model has one,
// or a gap for each of them. Labels may mix with numbers in the first column, except below settings. It
// leaves the row in the table's cells.
static inline bool io_fits_model(io_table *table, const io_heading *self, size_t index, char separator)
{
    const io_cells *model = &self->model_cells, *cells = &table->cells;
    if (!io_split(&table->cells, io_held(self, index)->text, separator))
        return false;
    size_t numbers = 0, gaps = 0;
    for (size_t i = 0; i < model->count; ++i) {
        if (io_looks_like_number(io_cell(model, i))) {
            numbers += io_looks_like_number(io_cell(cells, i));
            gaps += i < cells->all && io_is_missing(io_cell(cells, i));
        }
    }
    if (numbers > 0)
        return cells->all >= model->count || io_is_label(io_cell(model, 0));
    gaps += gaps > 0 && !self->has_settings && io_looks_like_number(io_cell(model, 0)) &&
            io_is_text(io_cell(cells, 0));
    return gaps > 0 && gaps == io_count_numbers(model) && io_row_above(self, index);
}

static inline void io_warn_of_heading(const kernel *k, const io_table *table, const io_held_row *row,
                                      const char *role)
{
    danbi_warn(k, "%s, line %lld: \"%s\" is taken for %s and passed over; `skip` and `header` settle that",
               table->text.stream.name, row->line, IO_QUOTE(row->text), role);
}

// The data reaches up from the model as far as the rows fit it. A slip must not cost the rows above it, so
// between labelled rows it also takes in text, which then fails the run.
static inline size_t io_find_start(io_table *table, const io_heading *self, char separator)
{
    const bool is_numeric = io_looks_like_number(io_cell(&self->model_cells, 0));
    size_t start = self->model - 1;
    bool has_passed_text = false, has_passed_blank = io_held(self, start)->follows_blank;
    for (size_t i = start; i-- > self->is_named;) {
        const io_held_row *row = io_held(self, i);
        const bool is_apart = has_passed_blank;
        has_passed_blank = has_passed_blank || row->follows_blank;
        if (row->kind == io_comment_row || (is_numeric && io_starts_with_hash(row->text)))
            continue;
        if (!io_fits_model(table, self, i, separator)) {
            if (io_held(self, start)->kind != io_labelled_row || is_numeric)
                break;
            has_passed_text = true;
            continue;
        }
        if (has_passed_text && (is_apart || table->cells.count != self->model_cells.count))
            break;
        const bool is_top = !io_row_above(self, i);
        const bool is_like_units = io_count_text(&table->cells) > io_count_text(&self->model_cells) + 1 &&
                                   2 * io_count_numbers(&table->cells) < io_count_numbers(&self->model_cells);
        if (has_passed_text ? is_top
                            : is_numeric && io_is_word(io_cell(&table->cells, 0)) &&
                                  (is_top || is_apart || is_like_units))
            break;
        start = i;
        has_passed_text = false;
        has_passed_blank = row->follows_blank;
    }
    return start;
}

// Whether a labelled row stands below a row that is as wide, as in a table.
static inline bool io_is_in_table(io_table *table, const io_heading *self, const io_held_row *row)
{
    const io_cells *cells = &table->cells;
    const char separator = io_split_anyhow(table, row->text);
    const size_t count = cells->count, all = cells->all;
    if (separator == ' ' && io_count_text(cells) > 1)
        return false; // prose
    while ((row = io_row_above(self, row - io_held(self, 0))))
        if (io_split(&table->cells, row->text, separator) && cells->count > 1)
            return cells->count == count || cells->all == all;
    return false;
}

// Whether the labelled row right above the data may be its first row. Its numbers may also be names, as
// pandas counts them, or stand beside the units.
static inline bool io_may_start_data(io_table *table, const io_heading *self, size_t index, char separator)
{
    const io_cells *cells = &table->cells;
    const bool fits = io_fits_model(table, self, index, separator);
    if (io_is_unnamed(io_cell(cells, 0)) ||
        (strcmp(io_cell(cells, 1), "0") == 0 && strcmp(io_cell(cells, 2), "1") == 0))
        return false;
    const bool is_blank_cut = io_split_anyhow(table, io_held(self, index)->text) == ' ';
    if (is_blank_cut && cells->count > 2 && io_looks_like_number(io_cell(cells, cells->count - 1)) &&
        io_looks_like_number(io_cell(cells, cells->count - 2)))
        return true;
    return fits && cells->count <= self->model_cells.all &&
           io_count_text(cells) <= io_count_text(&self->model_cells) + 1;
}

static inline danbi_status io_refuse_array(const kernel *k, io_table *table, const io_held_row *row)
{
    table->line = row->line;
    return IO_FAIL_IN_ROW(k, table,
                          "\"%s\" starts a printed array; save the numbers alone, as numpy.savetxt and "
                          "writematrix do, or else set `skip` or `header`",
                          IO_QUOTE(row->text));
}

// Fails if one of the held rows above `start`, which are to be passed over, may be data.
static inline danbi_status io_check_heading(const kernel *k, io_table *table, const io_heading *self,
                                            size_t start, char separator)
{
    const io_held_row *last = io_row_above(self, start);
    const bool is_of_settings = io_holds_settings(table, self, start);
    for (size_t i = self->is_named; i < start; ++i) {
        const io_held_row *row = io_held(self, i);
        table->line = row->line;
        if (row->kind != io_comment_row && io_starts_array(row->text))
            return io_refuse_array(k, table, row);
        if (row->kind == io_labelled_row && !is_of_settings &&
            (row == last ? io_may_start_data(table, self, i, separator) : io_is_in_table(table, self, row)))
            return IO_FAIL_IN_ROW(
                k, table,
                "\"%s\" may be data, or a heading of the rows from line %lld on; set `skip` "
                "and `header`, or give each table a file of its own",
                IO_QUOTE(row->text), io_held(self, start)->line);
    }
    return DANBI_OK;
}

// A header of numbers looks like data, so this tells from the row below. It moves `start` past such a header.
static inline danbi_status io_pass_numbered_header(const kernel *k, io_table *table, io_heading *self,
                                                   size_t *start)
{
    size_t next = *start + 1;
    while (next < io_count_held(self) && io_held(self, next)->kind == io_comment_row)
        ++next;
    if (next == io_count_held(self))
        return DANBI_OK;
    const io_held_row *row = io_held(self, *start), *above = io_row_above(self, *start);
    io_cells *first = &self->model_cells;
    const char separator = io_split_anyhow(table, io_held(self, next)->text);
    const bool is_below_header = above && io_split(first, above->text, separator) &&
                                 first->all == table->cells.all && first->count > 1;
    if (!separator || !io_split(first, row->text, separator))
        return danbi_fail(k, "out of memory");
    if (is_below_header || (separator == ',' && table->mark == ',') ||
        (io_looks_like_number(io_cell(first, 0)) && *start > 0))
        return DANBI_OK;
    const io_verdict verdict = io_judge_numbered_header(first, &table->cells, separator, self->is_of_table);
    table->line = row->line;
    if (verdict == io_may_be_header)
        return IO_FAIL_IN_ROW(k, table,
                              "\"%s\" may be data, or the header that pandas writes for unnamed columns; set "
                              "`header` to \"no\" or \"yes\"",
                              IO_QUOTE(row->text));
    if (verdict == io_seems_header)
        io_warn_of_heading(k, table, row, "the header that pandas writes for unnamed columns");
    *start = verdict == io_is_no_header ? *start : next;
    return DANBI_OK;
}

// The row above the data, or else a comment right above it that has as many cells, as NumPy writes one.
static inline const char *io_find_header(io_table *table, io_heading *self, size_t start)
{
    const io_held_row *above = io_row_above(self, start);
    if (above || start == 0)
        return above ? above->text : NULL;
    const char *names = io_after_hash(io_held(self, start - 1)->text);
    const char separator = io_split_anyhow(table, io_held(self, start)->text);
    return separator && table->cells.all > 1 && io_split(&self->model_cells, names, separator) &&
                   self->model_cells.all == table->cells.all && io_count_numbers(&self->model_cells) == 0
               ? names
               : NULL;
}

// Once the data has started, a row with a # in front is data among labels. Elsewhere it may as well have been
// commented out.
static inline danbi_status io_take_data_or_comment(const kernel *k, io_table *table, io_heading *self,
                                                   const char *row)
{
    if (!io_starts_with_hash(row))
        return io_take_data(k, row);
    const io_cells *cells = &table->cells;
    const char separator = io_split_anyhow(table, row);
    const bool is_like_data = !io_is_marked_comment(row) && io_holds_hashed_data(cells, separator);
    if (is_like_data && self->has_labels)
        return io_take_data(k, row);
    if (is_like_data && self->width > 1 && io_count_text(cells) < cells->all &&
        (separator != ' ' || cells->all == self->width) && !io_names_setting(io_cell(cells, 0)))
        return IO_FAIL_IN_ROW(
            k, table, "\"%s\" may be data or a comment; quote its first cell, or start it with \"# \"",
            IO_QUOTE(row));
    if (!self->has_warned_of_comment && self->has_labels && self->width > 1 && cells->all == self->width &&
        io_count_numbers(cells) > 0) {
        self->has_warned_of_comment = true;
        danbi_warn(k, "%s, line %lld: \"%s\" is taken for a comment; if it is data, quote its first cell",
                   table->text.stream.name, table->line, IO_QUOTE(row));
    }
    return DANBI_OK;
}

static inline danbi_status io_start_data(const kernel *k, io_table *table, io_heading *self, size_t start)
{
    table->line = io_held(self, start)->line;
    danbi_status status = io_begin_data(k, start, io_find_header(table, self, start));
    if (status == DANBI_OK && !io_split_anyhow(table, io_held(self, start)->text))
        return danbi_fail(k, "out of memory");
    self->has_ended = true;
    self->has_labels = io_is_label(io_cell(&table->cells, 0));
    self->width = table->cells.all;
    // Rows with a # between the header and the data may be data too.
    while (start > self->is_named && io_starts_with_hash(io_held(self, start - 1)->text) && !self->has_labels)
        --start;
    for (size_t i = start; i < io_count_held(self) && status == DANBI_OK; ++i) {
        table->line = io_held(self, i)->line;
        status = io_take_data_or_comment(k, table, self, io_held(self, i)->text);
    }
    return status;
}

// Ends the heading by what is held, which must include a model.
static inline danbi_status io_end_heading(const kernel *k, io_table *table, io_heading *self)
{
    const char *model = io_held(self, self->model - 1)->text;
    const char separator = self->separator ? self->separator : io_split_anyhow(table, model);
    if (!separator || !io_split(&self->model_cells, model, separator))
        return danbi_fail(k, "out of memory");
    self->has_settings = io_holds_settings(table, self, self->model - 1);
    size_t start = io_find_start(table, self, separator);
    if (io_check_heading(k, table, self, start, separator) != DANBI_OK)
        return DANBI_FAILED;
    const io_held_row *first = io_held(self, start);
    // An array's first and last numbers must not pass for labels, nor its common factor for an item.
    const char *label = io_split_anyhow(table, first->text) ? io_cell(&table->cells, 0) : "";
    if (io_starts_array(first->text) &&
        (strchr(first->text, '*') || (strpbrk(label, "[({") && !strpbrk(label, "])}"))))
        return io_refuse_array(k, table, first);
    table->line = first->line;
    if (first->kind == io_text_row && start + 2 == self->model &&
        io_looks_like_number(io_cell(&self->model_cells, 0)))
        return IO_FAIL_IN_ROW(k, table, "\"%s\" may be data with a gap, or units; set `header` or `skip`",
                              IO_QUOTE(first->text));
    // A first row of gaps shows no separator of its own.
    if (first->kind == io_text_row && self->model_cells.all > 1)
        table->separator = separator;
    if (!self->is_named && io_pass_numbered_header(k, table, self, &start) != DANBI_OK)
        return DANBI_FAILED;
    return io_start_data(k, table, self, start);
}

// A title may start with a year. It has names below it, and none as wide above. It is the first row, or else
// it is narrower than those names, which are in the table's cells.
static inline bool io_is_model_a_title(io_table *table, const io_heading *self)
{
    const io_cells *cells = &table->cells;
    const io_held_row *above = io_row_above(self, self->model - 1);
    const size_t names = cells->count;
    if ((io_is_text(io_cell(cells, 0)) && !io_is_label(io_cell(cells, 0))) ||
        (above && io_split_anyhow(table, above->text) && cells->count >= names))
        return false;
    return io_split_anyhow(table, io_held(self, self->model - 1)->text) && io_count_numbers(cells) == 1 &&
           (cells->count < names || (!above && io_count_text(cells) > 0));
}

static inline danbi_status io_sort_row(const kernel *k, io_table *table, io_heading *self, const char *row)
{
    if (self->has_ended)
        return io_take_data_or_comment(k, table, self, row);
    const char separator = io_split_anyhow(table, row);
    const io_row_kind kind = io_kind_of_row(row, &table->cells, separator);
    if (!separator || io_hold_row(k, table, self, row, kind) != DANBI_OK)
        return separator ? DANBI_FAILED : danbi_fail(k, "out of memory");
    const size_t count = io_count_held(self);
    if (kind == io_comment_row)
        return DANBI_OK;
    if (strcmp(k->params.header, "auto") != 0) {
        const bool is_header =
            strcmp(k->params.header, "yes") == 0 && !self->is_named && !io_row_above(self, count - 1);
        return is_header ? DANBI_OK : io_start_data(k, table, self, count - 1);
    }

    // A row of data that leaves some doubt has waited for this one.
    if (self->model > 0 && io_held(self, self->model - 1)->kind == io_data_row) {
        if (kind != io_text_row || !io_is_model_a_title(table, self))
            return io_end_heading(k, table, self);
        io_warn_of_heading(k, table, io_held(self, self->model - 1), "a title");
        io_held(self, self->model - 1)->kind = io_text_row;
        self->model = 0;
    }
    self->labelled += kind == io_labelled_row;
    self->model = kind == io_text_row ? self->model : count;
    const bool is_plain_data =
        kind == io_data_row &&
        ((self->is_named && self->labelled == 0) ||
         (table->cells.count > 1 && io_count_numbers(&table->cells) == table->cells.count &&
          strcmp(io_cell(&table->cells, 0), "0") != 0));
    return is_plain_data || self->labelled > io_most_settings ? io_end_heading(k, table, self) : DANBI_OK;
}

// One firing of a table's reader.
static inline danbi_status io_read_table(const kernel *k, io_table *table, io_heading *self)
{
    const danbi_status status = io_read_rows(k, table);
    if (status != DANBI_DONE || !table->text.decoder.has_ended || self->has_ended)
        return status;
    if (self->model == 0) {
        const io_held_row *last = io_row_above(self, io_count_held(self));
        if (!last || (self->is_named && last == io_held(self, 0)))
            return DANBI_DONE;
        if (io_check_heading(k, table, self, io_count_held(self), '\0') != DANBI_OK)
            return DANBI_FAILED;
        if (self->is_named && last - io_held(self, 0) > 1)
            return danbi_fail(
                k, "%s has no row with a number below its header, but text such as line %lld, \"%s\"",
                table->text.stream.name, last->line, IO_QUOTE(last->text));
        danbi_warn(k, "%s has no row with a number", table->text.stream.name);
        return DANBI_DONE;
    }
    // A single row of numbers below labelled rows is their footer, and they are not its settings.
    if (io_is_below_labelled_rows(self, self->model - 1) &&
        io_split_anyhow(table, io_held(self, self->model - 1)->text) &&
        io_looks_like_number(io_cell(&table->cells, 0)))
        --self->model;
    locale_t earlier = io_enter_c_locale();
    const danbi_status last = io_end_heading(k, table, self);
    io_leave_c_locale(earlier);
    if (last != DANBI_OK)
        return last;
    io_warn_of_doubtful_mark(k, table);
    io_push_items(k, table);
    return DANBI_DONE;
}
