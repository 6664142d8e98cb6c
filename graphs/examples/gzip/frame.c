// Wraps the deflate stream as a gzip file (RFC 1952): a header, the blocks, their checksum and length.
#include "frame.gen.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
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

static bool send_bytes(const frame_kernel *k, const uint8_t *bytes, size_t size)
{
    uint8_t *out = danbi_reserve_push(k->out, size);
    if (!out)
        return false;
    memcpy(out, bytes, size);
    danbi_commit_push(k->out);
    return true;
}

static bool send_little_endian(const frame_kernel *k, uint32_t number)
{
    const uint8_t bytes[] = {number, number >> 8, number >> 16, number >> 24};
    return send_bytes(k, bytes, sizeof bytes);
}

danbi_status frame_init(frame_kernel *k)
{
    k->state = calloc(1, sizeof(totals));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status frame_fire(const frame_kernel *k)
{
    const packed_block *next = danbi_reserve_pop(k->blocks, 1);
    if (!next)
        return DANBI_DONE; // cut short: with no trailer, gzip -d will not take the file for whole
    const packed_block block = *next;
    danbi_commit_pop(k->blocks);

    totals *file = k->state;
    if (!file->started && !send_bytes(k, header, sizeof header))
        return DANBI_DONE;
    file->started = true;
    file->crc = crc32_combine(file->crc, block.crc, block.size);
    file->length += block.size;

    const uint8_t *packed = danbi_reserve_pop(k->packed, block.packed_size);
    if (!packed || !send_bytes(k, packed, block.packed_size))
        return DANBI_DONE;
    danbi_commit_pop(k->packed);

    if (block.size == 0 && send_little_endian(k, file->crc))
        send_little_endian(k, file->length);
    return DANBI_OK;
}

danbi_status frame_finish(const frame_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
