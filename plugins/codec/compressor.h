// zlib's state for a parallel kernel. It lives in scratch memory, which a later firing finds as it was left.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

// zlib remembers where its stream is, so the bytes that may grow are kept apart from it.
typedef struct compressor {
    z_stream stream;
    bool started;
    uint8_t *result;
    size_t capacity;
} compressor;

static inline bool make_room(compressor *self, size_t size)
{
    uint8_t *result = size > self->capacity ? realloc(self->result, size) : self->result;
    if (result && size > self->capacity) {
        self->result = result;
        self->capacity = size;
    }
    return result != NULL;
}

static inline void end_compressor(void *scratch)
{
    compressor *self = scratch;
    if (self->started)
        deflateEnd(&self->stream);
    free(self->result);
}

// Compresses `size` bytes, which may refer to the `history` bytes before them, into `result`. Gives the
// size of that, or 0 if there is no memory.
static inline size_t pack(compressor *self, int level, int window_bits, const uint8_t *bytes, size_t history,
                          size_t size, int flush)
{
    enum { memory_level = 8, flush_bytes = 64 };
    z_stream *stream = &self->stream;
    if (!self->started)
        self->started =
            deflateInit2(stream, level, Z_DEFLATED, window_bits, memory_level, Z_DEFAULT_STRATEGY) == Z_OK;
    const size_t limit = compressBound(size) + flush_bytes;
    if (!self->started || deflateReset(stream) != Z_OK || limit > UINT32_MAX || !make_room(self, limit) ||
        (history > 0 && deflateSetDictionary(stream, bytes - history, history) != Z_OK))
        return 0;
    stream->next_in = bytes;
    stream->avail_in = size;
    stream->next_out = self->result;
    stream->avail_out = limit;
    return deflate(stream, flush) >= Z_OK && stream->avail_out > 0 ? limit - stream->avail_out : 0;
}
