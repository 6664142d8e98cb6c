// Reads a file as UTF-8 in which every line ends in one "\n".
#pragma once

#include "../common/text/decoder.h"
#include "input.h"

enum { io_text_portion = 64 << 10 };

typedef struct io_text {
    io_stream stream;
    io_decoder decoder;
    size_t taken;    // bytes of the decoded text that have been used
    size_t searched; // bytes after those, in which no line ends
} io_text;

static inline danbi_status io_open_text(const kernel *k, io_text *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    self->decoder.name = self->stream.name;
    return status == DANBI_OK ? io_use_encoding(k, &self->decoder, k->params.encoding) : status;
}

static inline danbi_status io_close_text(const kernel *k, io_text *self)
{
    io_free_decoder(&self->decoder);
    return io_close_input(k, &self->stream);
}

// Adds what has arrived to the decoded text, and drops what was taken. DANBI_DONE when nothing more can come.
// Invalid text fails the call after the one that met it, so that a mistake in an earlier line is reported
// first.
static inline danbi_status io_decode_more(const kernel *k, io_text *self)
{
    io_decoder *decoder = &self->decoder;
    if (decoder->is_invalid)
        return io_fail_as_invalid(k, decoder);
    if (decoder->has_ended || danbi_run_state(k) != DANBI_RUNNING)
        return DANBI_DONE;
    io_drop_front(&decoder->decoded, self->taken);
    self->taken = 0;
    if (decoder->decoded.size > io_longest_line)
        return danbi_fail(k, "%s has a line of more than %d MiB", self->stream.name, io_longest_line >> 20);
    io_bytes *raw = &decoder->raw;
    if (!io_make_room(raw, io_text_portion))
        return io_fail_to_read(k, &self->stream, ENOMEM);
    size_t got = 0;
    const danbi_status status = io_read_some(k, &self->stream, raw->data + raw->size, io_text_portion, &got);
    raw->size += got;
    decoder->has_ended = status == DANBI_OK && got == 0;
    return status == DANBI_OK ? io_decode(k, decoder) : status;
}

// Takes the next whole line, of which `size` leaves out the "\n". NULL if it has not been decoded yet.
static inline char *io_take_line(io_text *self, size_t *size)
{
    if (self->taken == self->decoder.decoded.size)
        return NULL;
    char *line = self->decoder.decoded.data + self->taken;
    const size_t left = self->decoder.decoded.size - self->taken;
    const char *end = memchr(line + self->searched, '\n', left - self->searched);
    self->searched = end ? 0 : left;
    if (!end)
        return NULL;
    *size = end - line;
    self->taken += *size + 1;
    return line;
}
