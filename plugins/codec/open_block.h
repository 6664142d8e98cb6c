// libdeflate is twice as fast as zlib, but ends every stream that it makes. This reopens such a stream, so
// that the next block can follow it. A gzip file of several members would be simpler, but many readers stop
// after one.
#pragma once

#include "compressor.h"

#include <libdeflate.h>
#include <string.h>

typedef struct open_packer {
    struct libdeflate_compressor *packer;
    z_stream reader;
    bool can_read;
} open_packer;

static inline void end_open_packer(open_packer *self)
{
    libdeflate_free_compressor(self->packer);
    if (self->can_read)
        inflateEnd(&self->reader);
}

// Finds the bits at which the last block of a deflate stream starts and ends. Only decoding can tell them.
static inline bool find_last_block(z_stream *reader, const uint8_t *packed, size_t size, size_t *start,
                                   size_t *end)
{
    enum { unused_bits = 7, in_last_block = 64, after_block = 128 };
    uint8_t unpacked[32768];
    reader->next_in = packed;
    reader->avail_in = size;
    for (*start = 0;;) {
        reader->next_out = unpacked;
        reader->avail_out = sizeof unpacked;
        if (inflate(reader, Z_BLOCK) != Z_OK)
            return false;
        if (!(reader->data_type & after_block))
            continue;
        *end = 8 * reader->total_in - (reader->data_type & unused_bits);
        if (reader->data_type & in_last_block)
            return true;
        *start = *end;
    }
}

// Compresses `size` bytes into `room`'s result, ending on a byte as Z_SYNC_FLUSH does. Gives the size of
// that, or 0 if there is no memory.
static inline size_t pack_open(open_packer *self, compressor *room, int level, const uint8_t *bytes,
                               size_t size)
{
    enum { header_bits = 3 };
    static const uint8_t empty_lengths[] = {0, 0, 0xff, 0xff};
    if (!self->packer)
        self->packer = libdeflate_alloc_compressor(level);
    if (!self->can_read)
        self->can_read = inflateInit2(&self->reader, -MAX_WBITS) == Z_OK;
    if (!self->packer || !self->can_read || inflateReset(&self->reader) != Z_OK)
        return 0;
    const size_t limit = libdeflate_deflate_compress_bound(self->packer, size);
    if (!make_room(room, limit + 1 + sizeof empty_lengths))
        return 0;
    uint8_t *packed = room->result;
    size_t start = 0, end = 0;
    if (!find_last_block(&self->reader, packed,
                         libdeflate_deflate_compress(self->packer, bytes, size, packed, limit), &start, &end))
        return 0;

    // The last block loses its final flag. An empty stored block, whose header is zeros, then fills up the
    // byte.
    packed[start / 8] &= ~(1U << start % 8);
    packed[end / 8] &= (1U << end % 8) - 1;
    packed[end / 8 + 1] = 0;
    const size_t aligned = (end + header_bits + 7) / 8;
    memcpy(packed + aligned, empty_lengths, sizeof empty_lengths);
    return aligned + sizeof empty_lengths;
}
