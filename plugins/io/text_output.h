// An output whose text is gathered, so that a firing needs one system call.
#pragma once

#include "output.h"

typedef struct io_text_output {
    io_output file;
    io_bytes text;
} io_text_output;

static inline danbi_status io_open_text_output(const kernel *k, io_text_output *self)
{
    return io_open_output(k, &self->file, k->params.path);
}

static inline danbi_status io_close_text_output(const kernel *k, io_text_output *self)
{
    free(self->text.data);
    return io_close_output(k, &self->file);
}

static inline danbi_status io_flush(const kernel *k, io_text_output *self)
{
    const size_t size = self->text.size;
    self->text.size = 0;
    return io_write_all(k, &self->file, self->text.data, size);
}
