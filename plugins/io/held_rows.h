// Holds the first rows of a table until heading.h has found where the data starts.
#pragma once

#include "row_kinds.h"
#include "table.h"

typedef struct io_held_row {
    char *text;
    long long line;
    io_row_kind kind;
    bool follows_blank;
} io_held_row;

typedef struct io_heading {
    io_bytes held; // an array of io_held_row
    size_t held_bytes;
    size_t labelled; // how many of the held rows are
    size_t model;    // from 1: the held row that shows what the data looks like
    io_cells model_cells;
    bool is_named;  // the first held row is the header, and the kernel has found it
    char separator; // that of such a header, or 0
    bool has_settings;
    bool has_ended;  // so rows go straight to io_take_data
    bool has_labels; // the data's first column holds words
    size_t width;    // cells in the first row of data
    bool has_warned_of_comment;
    bool is_of_table; // The rows are those of io.read_csv.
} io_heading;

static inline size_t io_count_held(const io_heading *self)
{
    return self->held.size / sizeof(io_held_row);
}

static inline io_held_row *io_held(const io_heading *self, size_t index)
{
    return (io_held_row *)self->held.data + index;
}

static inline void io_drop_held(io_heading *self)
{
    for (size_t i = 0; i < io_count_held(self); ++i)
        free(io_held(self, i)->text);
    self->held.size = self->held_bytes = self->labelled = self->model = 0;
}

static inline void io_free_heading(io_heading *self)
{
    io_drop_held(self);
    free(self->held.data);
    io_free_cells(&self->model_cells);
}

// The nearest held row above `index` that is no comment, or NULL.
static inline io_held_row *io_row_above(const io_heading *self, size_t index)
{
    while (index-- > 0)
        if (io_held(self, index)->kind != io_comment_row)
            return io_held(self, index);
    return NULL;
}

static inline bool io_is_below_labelled_rows(const io_heading *self, size_t index)
{
    return index >= 2 && io_held(self, index - 1)->kind == io_labelled_row &&
           io_held(self, index - 2)->kind == io_labelled_row;
}

static inline danbi_status io_hold_row(const kernel *k, io_table *table, io_heading *self, const char *text,
                                       io_row_kind kind)
{
    self->held_bytes += strlen(text) + sizeof(io_held_row);
    if (self->held_bytes > (size_t)2 * io_longest_line)
        return IO_FAIL_IN_ROW(k, table, "no data has started so far; `skip` says where it does");
    const io_held_row row = {strdup(text), table->line, kind, table->follows_blank};
    if (row.text && io_append(&self->held, &row, sizeof row))
        return DANBI_OK;
    free(row.text);
    return danbi_fail(k, "out of memory");
}
