// Text as people save it, read as UTF-8 in which every line ends in one "\n".
#pragma once

#include "input.h"

enum { io_longest_line = 64 << 20 };

typedef enum io_encoding { io_undecided, io_utf8, io_utf16_little, io_utf16_big } io_encoding;

typedef struct io_text {
    io_stream stream;
    io_encoding encoding;
    io_bytes raw;     // not yet decoded: between calls, a part of one character
    io_bytes decoded; // of which `taken` bytes have been used
    size_t taken;
    size_t searched;   // bytes after those, in which no line ends
    bool after_return; // so a "\n" belongs to the last line
    bool inside_line;
    bool has_ended;
} io_text;

static inline danbi_status io_open_text(const kernel *k, io_text *self)
{
    return io_open_input(k, &self->stream, k->params.path);
}

static inline danbi_status io_close_text(const kernel *k, io_text *self)
{
    free(self->raw.data);
    free(self->decoded.data);
    return io_close_input(k, &self->stream);
}

// From a byte-order mark, or from the zero that UTF-16 has beside a Latin letter. It may need more bytes.
static inline danbi_status io_decide_encoding(const kernel *k, io_text *self)
{
    uint8_t start[4] = {1, 1, 1, 1};
    memcpy(start, self->raw.data, smaller(self->raw.size, sizeof start));
    if (!self->has_ended && self->raw.size < (start[0] == 0xff || start[0] == 0 ? 4
                                              : start[0] == 0xef                ? 3
                                              : start[0] == '\n'                ? 1
                                                                                : 2))
        return DANBI_OK;
    if (memcmp(start, "\xff\xfe\0\0", 4) == 0 || memcmp(start, "\0\0\xfe\xff", 4) == 0)
        return danbi_fail(k, "%s is UTF-32; save it as UTF-8", self->stream.name);
    const bool has_little_mark = start[0] == 0xff && start[1] == 0xfe,
               has_big_mark = start[0] == 0xfe && start[1] == 0xff;
    self->encoding = has_little_mark || (start[0] != 0 && start[1] == 0) ? io_utf16_little
                     : has_big_mark || (start[0] == 0 && start[1] != 0)  ? io_utf16_big
                                                                         : io_utf8;
    io_drop_front(&self->raw, has_little_mark || has_big_mark         ? 2
                              : memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3
                                                                      : 0);
    return DANBI_OK;
}

static inline void io_put_byte(io_text *self, uint32_t byte)
{
    if (byte != '\n' || !self->after_return)
        self->decoded.data[self->decoded.size++] = (char)(byte == '\r' ? '\n' : byte);
    self->after_return = byte == '\r';
    self->inside_line = byte != '\r' && byte != '\n';
}

static inline void io_put_character(io_text *self, uint32_t code)
{
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    io_put_byte(self, more == 0 ? code : (0xff80U >> more & 0xff) | code >> (6 * more));
    for (int i = more - 1; i >= 0; --i)
        io_put_byte(self, 0x80 | (code >> (6 * i) & 0x3f));
}

static inline uint32_t io_unit_at(const io_text *self, size_t place)
{
    const uint8_t *bytes = (const uint8_t *)self->raw.data + place;
    return self->encoding == io_utf16_big ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static inline void io_decode_utf16(io_text *self)
{
    size_t used = 0;
    for (; used + 2 <= self->raw.size; used += 2) {
        uint32_t code = io_unit_at(self, used);
        if (code >> 10 == 0x36) { // the first of a surrogate pair
            if (used + 4 > self->raw.size)
                break;
            if (io_unit_at(self, used + 2) >> 10 == 0x37) {
                used += 2;
                code = 0x10000 + ((code & 0x3ff) << 10 | (io_unit_at(self, used) & 0x3ff));
            }
        }
        io_put_character(self, code >> 11 == 0x1b ? 0xfffd : code);
    }
    io_drop_front(&self->raw, used);
}

static inline void io_decode_utf8(io_text *self)
{
    const size_t size = self->raw.size;
    if (size > 0 && !self->after_return && !memchr(self->raw.data, '\r', size)) {
        io_append(&self->decoded, self->raw.data, size);
        self->inside_line = self->raw.data[size - 1] != '\n';
    } else {
        for (size_t i = 0; i < size; ++i)
            io_put_byte(self, (uint8_t)self->raw.data[i]);
    }
    self->raw.size = 0;
}

// Adds what has arrived to `decoded`, and drops what was taken. DANBI_DONE when nothing more can come.
static inline danbi_status io_decode_more(const kernel *k, io_text *self)
{
    enum { portion = 64 << 10 };
    if (self->has_ended || danbi_run_state(k) != DANBI_RUNNING)
        return DANBI_DONE;
    io_drop_front(&self->decoded, self->taken);
    self->taken = 0;
    if (self->decoded.size > io_longest_line)
        return danbi_fail(k, "%s has a line of more than %d MiB", self->stream.name, io_longest_line >> 20);
    if (!io_make_room(&self->raw, portion) || !io_make_room(&self->decoded, 2 * portion))
        return io_fail_to_read(k, &self->stream, ENOMEM);
    size_t got = 0;
    danbi_status status = io_read_some(k, &self->stream, self->raw.data + self->raw.size, portion, &got);
    self->raw.size += got;
    self->has_ended = status == DANBI_OK && got == 0;
    if (status == DANBI_OK && self->encoding == io_undecided)
        status = io_decide_encoding(k, self);
    if (status != DANBI_OK || self->encoding == io_undecided)
        return status;

    if (self->encoding == io_utf8)
        io_decode_utf8(self);
    else
        io_decode_utf16(self);
    if (self->has_ended && self->raw.size > 0)
        danbi_warn(k, "%s ends inside a character, which is left out", self->stream.name);
    if (self->has_ended && self->inside_line)
        io_put_byte(self, '\n');
    return DANBI_OK;
}

// Takes the next whole line, of which `size` leaves out the "\n". NULL if it has not been decoded yet.
static inline char *io_take_line(io_text *self, size_t *size)
{
    if (self->taken == self->decoded.size)
        return NULL;
    char *line = self->decoded.data + self->taken;
    const size_t left = self->decoded.size - self->taken;
    const char *end = memchr(line + self->searched, '\n', left - self->searched);
    self->searched = end ? 0 : left;
    if (!end)
        return NULL;
    *size = end - line;
    self->taken += *size + 1;
    return line;
}
