// Turns bytes into UTF-8 in which every line ends in one "\n". ICU reads the byte-order mark, and a text with
// no mark has the encoding that the parameter `encoding` names: nothing is guessed. The kernel's file first
// names its struct `kernel`.
#pragma once

#include "../streams.h"
#include "bytes.h"

#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

enum { io_longest_line = 64 << 20 };

typedef struct io_decoder {
    const char *name; // for messages
    UConverter *from;
    const char *marked; // the encoding that the byte-order mark names, or NULL
    io_bytes raw;       // not yet decoded
    io_bytes units;     // the UTF-16 that ICU makes of it
    io_bytes decoded;
    long long ended_lines;
    bool may_keep_returns; // if the first line ends in "\n" alone, since a quoted cell may hold a "\r"
    bool keeps_returns;
    bool has_begun;    // so the encoding is settled
    bool after_return; // so a "\n" belongs to the last line
    bool inside_line;
    bool is_invalid; // so `decoded` ends where the valid text does
    bool has_zero;   // where it ends
    bool has_ended;  // so `raw` holds the last bytes
} io_decoder;

static inline void io_free_decoder(const io_decoder *self)
{
    ucnv_close(self->from);
    free(self->units.data);
    free(self->raw.data);
    free(self->decoded.data);
}

static inline danbi_status io_use_encoding(const kernel *k, io_decoder *self, const char *name)
{
    UErrorCode error = U_ZERO_ERROR;
    ucnv_close(self->from);
    self->from = ucnv_open(name, &error);
    ucnv_setToUCallBack(self->from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &error);
    return U_SUCCESS(error) ? DANBI_OK
                            : danbi_fail(k,
                                         "cannot read %s: there is no `encoding` \"%s\"; try one such as "
                                         "\"utf-8\", \"windows-1252\" or \"utf-16le\"",
                                         self->name, name);
}

// Leaves `has_begun` false while the bytes so far could be the start of a mark.
static inline danbi_status io_read_mark(const kernel *k, io_decoder *self)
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
// Gives how many bytes are valid.
static inline size_t io_check_utf8(io_decoder *self, const char *bytes, size_t size)
{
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
    return valid;
}

// Moves `raw` to the end of `decoded`, and leaves room there for a line end. False if there is no memory.
static inline bool io_convert(io_decoder *self)
{
    if (ucnv_getType(self->from) == UCNV_UTF8) {
        const size_t valid = io_check_utf8(self, self->raw.data, self->raw.size);
        const bool has_room = io_append(&self->decoded, self->raw.data, valid);
        io_drop_front(&self->raw, valid);
        return has_room;
    }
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

// Turns "\r\n" and "\r" into "\n", and gives the new size.
static inline size_t io_replace_returns(io_decoder *self, char *text, size_t size)
{
    const char *next = text, *const end = text + size;
    char *kept = text;
    while (next < end) {
        next += self->after_return && *next == '\n';
        const char *found = memchr(next, '\r', end - next);
        const size_t length = (found ? found : end) - next;
        if (kept != next)
            memmove(kept, next, length);
        kept += length;
        self->after_return = found != NULL;
        next += length + self->after_return;
        if (found)
            *kept++ = '\n';
    }
    return kept - text;
}

// Ends the text that was decoded after `start` at its first zero, and gives each of its lines one "\n".
static inline void io_clean_text(io_decoder *self, size_t start)
{
    char *text = self->decoded.data + start;
    size_t size = strnlen(text, self->decoded.size - start);
    self->has_zero = start + size < self->decoded.size;
    self->is_invalid = self->is_invalid || self->has_zero;
    if (self->may_keep_returns && self->ended_lines == 0) {
        const char *feed = memchr(text, '\n', size);
        self->keeps_returns = feed && !memchr(text, '\r', feed - text);
    }
    size = self->keeps_returns ? size : io_replace_returns(self, text, size);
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

static inline danbi_status io_fail_as_invalid(const kernel *k, const io_decoder *self)
{
    return danbi_fail(k, "%s, line %lld: this is not valid %s text%s%s", self->name, self->ended_lines + 1,
                      self->marked ? self->marked : k->params.encoding,
                      self->has_zero ? ", since it holds a zero byte" : "",
                      self->marked
                          ? "; the file's byte-order mark names that encoding"
                          : "; save the file as UTF-8, or set `encoding`, such as to \"windows-1252\", or "
                            "to \"utf-16le\" for UTF-16 with no byte-order mark");
}

// Moves what it can of `raw` to the end of `decoded`. Invalid text only sets `is_invalid`, so that the caller
// can report a mistake in an earlier line first.
static inline danbi_status io_decode(const kernel *k, io_decoder *self)
{
    const danbi_status status = self->has_begun ? DANBI_OK : io_read_mark(k, self);
    if (status != DANBI_OK || !self->has_begun)
        return status;
    const size_t start = self->decoded.size;
    if (!io_convert(self))
        return danbi_fail(k, "out of memory");
    io_clean_text(self, start);
    return DANBI_OK;
}

// The same for bytes that are not in `raw` yet. UTF-8 need not pass through there.
static inline danbi_status io_decode_bytes(const kernel *k, io_decoder *self, const char *bytes, size_t size)
{
    if (!self->has_begun || self->raw.size > 0 || ucnv_getType(self->from) != UCNV_UTF8)
        return io_append(&self->raw, bytes, size) ? io_decode(k, self) : danbi_fail(k, "out of memory");
    const size_t start = self->decoded.size, valid = io_check_utf8(self, bytes, size);
    if (!io_append(&self->decoded, bytes, valid) || !io_append(&self->raw, bytes + valid, size - valid))
        return danbi_fail(k, "out of memory");
    io_clean_text(self, start);
    return DANBI_OK;
}
