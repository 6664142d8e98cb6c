// Turns a file's bytes into UTF-8 in which every line ends in one "\n". ICU reads the byte-order mark, and a
// file with no mark has the encoding that the parameter `encoding` names: nothing is guessed.
#pragma once

#include "input.h"

#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

enum { io_longest_line = 64 << 20, io_text_portion = 64 << 10 };

typedef struct io_text {
    io_stream stream;
    UConverter *from;
    const char *marked; // the encoding that the byte-order mark names, or NULL
    io_bytes raw;       // not yet decoded
    io_bytes units;     // the UTF-16 that ICU makes of it
    io_bytes decoded;   // of which `taken` bytes have been used
    size_t taken;
    size_t searched; // bytes after those, in which no line ends
    long long ended_lines;
    bool has_begun;    // so the encoding is settled
    bool after_return; // so a "\n" belongs to the last line
    bool inside_line;
    bool is_invalid; // so `decoded` ends where the valid text does
    bool has_zero;   // where it ends
    bool has_ended;
} io_text;

static inline danbi_status io_use_encoding(const kernel *k, io_text *self, const char *name)
{
    UErrorCode error = U_ZERO_ERROR;
    ucnv_close(self->from);
    self->from = ucnv_open(name, &error);
    ucnv_setToUCallBack(self->from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &error);
    return U_SUCCESS(error) ? DANBI_OK
                            : danbi_fail(k,
                                         "cannot read %s: there is no `encoding` \"%s\"; try one such as "
                                         "\"utf-8\", \"windows-1252\" or \"utf-16le\"",
                                         self->stream.name, name);
}

static inline danbi_status io_open_text(const kernel *k, io_text *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    return status == DANBI_OK ? io_use_encoding(k, self, k->params.encoding) : status;
}

static inline danbi_status io_close_text(const kernel *k, io_text *self)
{
    ucnv_close(self->from);
    free(self->units.data);
    free(self->raw.data);
    free(self->decoded.data);
    return io_close_input(k, &self->stream);
}

// Leaves `has_begun` false while the bytes so far could be the start of a mark.
static inline danbi_status io_read_mark(const kernel *k, io_text *self)
{
    enum { longest_mark = 4 };
    const io_bytes *raw = &self->raw;
    // An ASCII character starts no mark, which also keeps ICU from taking the text "+/v8" for that of UTF-7.
    const bool may_be_marked = raw->size > 0 && (signed char)raw->data[0] <= 0;
    self->has_begun =
        !may_be_marked || raw->size >= longest_mark || self->has_ended || raw->data[raw->size - 1] == '\n';
    UErrorCode error = U_ZERO_ERROR;
    int32_t size = 0;
    if (may_be_marked && self->has_begun)
        self->marked = ucnv_detectUnicodeSignature(raw->data, (int32_t)raw->size, &size, &error);
    io_drop_front(&self->raw, size);
    return self->marked ? io_use_encoding(k, self, self->marked) : DANBI_OK;
}

// UTF-8 needs only checking, which is several times faster than converting when most of it is ASCII.
static inline bool io_copy_utf8(io_text *self)
{
    const char *bytes = self->raw.data;
    const size_t size = self->raw.size;
    size_t valid = 0;
    for (UChar32 code = 0; valid < size && code >= 0;) {
        uint64_t words[4] = {0x80};
        if (size - valid >= sizeof words)
            memcpy(words, bytes + valid, sizeof words);
        const size_t end = smaller(valid + sizeof words, size);
        if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) == 0)
            valid = end;
        for (size_t next = valid; valid < end && code >= 0; valid = code >= 0 ? next : valid)
            U8_NEXT(bytes, next, size, code); // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    }
    // A short rest may be a character that the next read completes.
    self->is_invalid = size - valid >= (self->has_ended ? 1 : U8_MAX_LENGTH);
    const bool has_room = io_append(&self->decoded, bytes, valid);
    io_drop_front(&self->raw, valid);
    return has_room;
}

// Moves `raw` to the end of `decoded`, and leaves room there for a line end. False if there is no memory.
static inline bool io_convert(io_text *self)
{
    if (ucnv_getType(self->from) == UCNV_UTF8)
        return io_copy_utf8(self);
    const size_t most =
        2 * self->raw.size + 8; // No byte makes more units, but a character may have begun earlier.
    if (!io_make_room(&self->units, most * sizeof(UChar)) || !io_make_room(&self->decoded, 3 * most))
        return false;
    const char *next = self->raw.data;
    UChar *const units = (UChar *)self->units.data, *end = units;
    UErrorCode decoding = U_ZERO_ERROR, encoding = U_ZERO_ERROR;
    ucnv_toUnicode(self->from, &end, units + most, &next, next + self->raw.size, NULL, (UBool)self->has_ended,
                   &decoding);
    int32_t size = 0;
    u_strToUTF8(self->decoded.data + self->decoded.size, (int32_t)(3 * most), &size, units,
                (int32_t)(end - units), &encoding);
    self->decoded.size += size;
    self->raw.size = 0;
    self->is_invalid = U_FAILURE(decoding) || U_FAILURE(encoding);
    return true;
}

// Ends the text that was decoded after `start` at its first zero, and gives each of its lines one "\n".
static inline void io_clean_text(io_text *self, size_t start)
{
    char *text = self->decoded.data + start;
    size_t size = strnlen(text, self->decoded.size - start);
    self->has_zero = start + size < self->decoded.size;
    self->is_invalid = self->is_invalid || self->has_zero;
    if (self->after_return || memchr(text, '\r', size)) {
        size_t kept = 0;
        for (size_t i = 0; i < size; ++i) {
            const char byte = text[i];
            if (byte != '\n' || !self->after_return)
                text[kept++] = (char)(byte == '\r' ? '\n' : byte);
            self->after_return = byte == '\r';
        }
        size = kept;
    }
    self->inside_line = size > 0 ? text[size - 1] != '\n' : self->inside_line;
    if (self->has_ended && self->inside_line && !self->is_invalid)
        text[size++] = '\n';
    for (size_t i = 0; i < size;) {
        uint8_t ends = 0; // A narrow counter lets the compiler count many bytes at once.
        for (const size_t end = smaller(i + 192, size); i < end; ++i)
            ends += text[i] == '\n';
        self->ended_lines += ends;
    }
    self->decoded.size = start + size;
}

static inline danbi_status io_fail_as_invalid(const kernel *k, const io_text *self)
{
    return danbi_fail(k, "%s, line %lld: this is not valid %s text%s%s", self->stream.name,
                      self->ended_lines + 1, self->marked ? self->marked : k->params.encoding,
                      self->has_zero ? ", since it holds a zero byte" : "",
                      self->marked
                          ? "; the file's byte-order mark names that encoding"
                          : "; save the file as UTF-8, or set `encoding`, such as to \"windows-1252\", or "
                            "to \"utf-16le\" for UTF-16 with no byte-order mark");
}

// Adds what has arrived to `decoded`, and drops what was taken. DANBI_DONE when nothing more can come.
// Invalid text fails the call after the one that met it, so that a mistake in an earlier line is reported
// first.
static inline danbi_status io_decode_more(const kernel *k, io_text *self)
{
    if (self->is_invalid)
        return io_fail_as_invalid(k, self);
    if (self->has_ended || danbi_run_state(k) != DANBI_RUNNING)
        return DANBI_DONE;
    io_drop_front(&self->decoded, self->taken);
    self->taken = 0;
    const size_t start = self->decoded.size;
    if (start > io_longest_line)
        return danbi_fail(k, "%s has a line of more than %d MiB", self->stream.name, io_longest_line >> 20);
    if (!io_make_room(&self->raw, io_text_portion))
        return io_fail_to_read(k, &self->stream, ENOMEM);
    size_t got = 0;
    danbi_status status =
        io_read_some(k, &self->stream, self->raw.data + self->raw.size, io_text_portion, &got);
    self->raw.size += got;
    self->has_ended = status == DANBI_OK && got == 0;
    if (status == DANBI_OK && !self->has_begun)
        status = io_read_mark(k, self);
    if (status != DANBI_OK || !self->has_begun)
        return status;
    if (!io_convert(self))
        return io_fail_to_read(k, &self->stream, ENOMEM);
    io_clean_text(self, start);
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
