// The format of an archive. After its magic come entries, which each start with a little-endian u32:
//   0           a new chunk: a u32 size, and that many bytes in the zlib format
//   n           the nth new chunk again, counted from 1
//   0xffffffff  the end
// The archive of an empty file is empty.
#pragma once

#include <danbi/kernel.h>

#include <endian.h>
#include <string.h>

static const char archive_magic[8] = {'D', 'A', 'N', 'B', 'I', 'd', 'd', '1'};
static const uint32_t new_chunk = 0;
static const uint32_t archive_end = UINT32_MAX;

static inline bool push_bytes(danbi_u8_output out, const void *bytes, size_t size)
{
    uint8_t *room = danbi_reserve_push(out, size);
    if (!room)
        return false;
    memcpy(room, bytes, size);
    danbi_commit_push(out);
    return true;
}

static inline bool pass_bytes(danbi_u8_input in, danbi_u8_output out, size_t size)
{
    const uint8_t *bytes = danbi_reserve_pop(in, size);
    if (!bytes || !push_bytes(out, bytes, size))
        return false;
    danbi_commit_pop(in);
    return true;
}

static inline bool push_number(danbi_u32_output out, uint32_t number)
{
    uint32_t *room = danbi_reserve_push(out, 1);
    if (!room)
        return false;
    *room = number;
    danbi_commit_push(out);
    return true;
}

static inline bool pop_number(danbi_u32_input in, uint32_t *number)
{
    const uint32_t *next = danbi_reserve_pop(in, 1);
    if (!next)
        return false;
    *number = *next;
    danbi_commit_pop(in);
    return true;
}
