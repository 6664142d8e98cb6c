// Writes the port `in` as rows of numbers.
#pragma once

#include "number_text.h"
#include "text_output.h"

typedef struct io_rows {
    io_text_output output;
    size_t columns, column; // how many a row has, and how many of this row are written
    char separator, mark;
} io_rows;

// Unless `columns` is set, a row holds one frame, or one row of a picture.
static inline size_t io_row_length(const kernel *k)
{
    const danbi_signal *in = danbi_signal_of(k, in);
    return k->params.columns > 0 ? (size_t)k->params.columns
                                 : (in->width > 0 ? in->width : 1) * (in->channels > 0 ? in->channels : 1);
}

static inline danbi_status io_close_rows(const kernel *k, io_rows *self)
{
    return io_close_text_output(k, &self->output);
}

static inline bool io_add_to_row(io_rows *self, item value, int digits)
{
    char text[40] = {self->separator};
    size_t size = self->column > 0;
    size += io_format_number(text + size, value, digits);
    char *point = strchr(text, '.');
    if (point)
        *point = self->mark;
    self->column = (self->column + 1) % self->columns;
    if (self->column == 0)
        text[size++] = '\n';
    return io_append(&self->output.text, text, size);
}

// One firing.
static inline danbi_status io_write_rows(const kernel *k, io_rows *self)
{
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    danbi_status status = io_start_output(k, &self->output.file);
    if (status == DANBI_OK)
        status = io_flush(k, &self->output); // a header
    if (status != DANBI_OK)
        return status;
    size_t count;
    const item *items = danbi_reserve_pop_available(k->in, 4096, &count);
    if (!items) {
        if (self->column > 0)
            danbi_warn(k, "the last row of %s has %zu of %zu numbers", self->output.file.stream.name,
                       self->column, self->columns);
        return io_write_all(k, &self->output.file, "\n", self->column > 0) == DANBI_FAILED ? DANBI_FAILED
                                                                                           : DANBI_DONE;
    }
    locale_t earlier = io_enter_c_locale();
    bool has_memory = true;
    for (size_t i = 0; i < count && has_memory; ++i)
        has_memory = io_add_to_row(self, items[i], (int)k->params.digits);
    io_leave_c_locale(earlier);
    danbi_commit_pop(k->in);
    return has_memory ? io_flush(k, &self->output) : io_fail_to_write(k, &self->output.file, ENOMEM);
}
