// Moves a packet's bytes, and the size and the sample number that travel beside them. Each call gives false
// or NULL once its stream has ended.
#pragma once

#include "../common/streams.h"

static inline bool push_size(danbi_u32_output out, uint32_t size)
{
    return PUSH_ALL(out, &size, 1);
}

static inline bool push_sample(danbi_u64_output out, uint64_t sample)
{
    return PUSH_ALL(out, &sample, 1);
}

// The turn is kept, so more bytes may follow.
static inline bool push_bytes(danbi_u8_output out, const uint8_t *bytes, size_t size)
{
    danbi_keep_ticket(out);
    return PUSH_ALL(out, bytes, size);
}

static inline bool pop_size(danbi_u32_input in, size_t *size)
{
    const uint32_t *next = danbi_reserve_pop(in, 1);
    if (!next)
        return false;
    *size = *next;
    danbi_commit_pop(in);
    return true;
}

static inline bool pop_sample(danbi_u64_input in, uint64_t *sample)
{
    const uint64_t *next = danbi_reserve_pop(in, 1);
    if (!next)
        return false;
    *sample = *next;
    danbi_commit_pop(in);
    return true;
}

// Reserves a packet of `size` bytes, or what is left of the stream.
static inline const uint8_t *reserve_packet(danbi_u8_input in, size_t size, size_t *got)
{
    *got = 0;
    return size == 0 ? danbi_reserve_pop(in, 0) : danbi_reserve_pop_up_to(in, size, got);
}
