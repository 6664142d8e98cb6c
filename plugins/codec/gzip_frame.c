// codec.gzip_frame: a header, the blocks, their checksum and their length, as in RFC 1952.
#include "codec_gzip_frame.gen.h"

#include "../common/streams.h"

#include <zlib.h>

typedef struct totals {
    bool started;
    uint32_t crc;
    uint32_t length; // the format keeps only these 32 bits
} totals;

static const uint8_t header[] = {
    0x1f, 0x8b,       // the magic number
    8,                // deflate
    0,                // no name or comment follows
    0,    0,    0, 0, // no time stamp
    0,                // no word on the level
    3,                // written on Unix
};

static bool push_little_endian(const codec_gzip_frame_kernel *k, uint32_t number)
{
    const uint8_t bytes[] = {number, number >> 8, number >> 16, number >> 24};
    return PUSH_ALL(k->out, bytes, sizeof bytes);
}

danbi_status codec_gzip_frame_fire(const codec_gzip_frame_kernel *k)
{
    const codec_block *next = danbi_reserve_pop(k->blocks, 1);
    if (!next)
        return DANBI_DONE; // cut short: with no trailer, gzip -d will not take the file for whole
    const codec_block block = *next;
    danbi_commit_pop(k->blocks);

    totals *file = danbi_scratch(k, sizeof *file, NULL);
    file->started = file->started || PUSH_ALL(k->out, header, sizeof header);
    if (!file->started)
        return DANBI_DONE;
    file->crc = crc32_combine(file->crc, block.crc, block.size);
    file->length += block.size;

    for (size_t left = block.packed_size, passed = 0; left > 0; left -= passed) {
        passed = PASS_SOME(k->in, k->out, left);
        if (passed == 0)
            return DANBI_DONE;
    }
    if (block.size == 0 && push_little_endian(k, file->crc))
        push_little_endian(k, file->length);
    return DANBI_OK;
}
