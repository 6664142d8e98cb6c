// codec.chunk: a gear hash forgets a byte after 64 more, so where it ends a piece depends on those alone.
#include "codec_chunk.gen.h"

#include "../common/random.h"
#include "../common/streams.h"

#include <stdlib.h>

enum { hashed_bytes = 64 };

danbi_status codec_chunk_init(codec_chunk_kernel *k)
{
    if (k->params.least >= k->params.average || k->params.average > k->params.most)
        return danbi_fail(k, "the sizes must be ordered: least < average <= most");
    uint64_t *gear = malloc(256 * sizeof *gear);
    if (!gear)
        return danbi_fail(k, "out of memory");
    for (size_t byte = 0; byte < 256; ++byte)
        gear[byte] = random_bits(0, byte);
    k->state = gear;
    return DANBI_OK;
}

static size_t first_piece(const codec_chunk_kernel *k, const uint8_t *bytes, size_t size)
{
    const uint64_t *gear = k->state;
    const uint64_t threshold = UINT64_MAX / (k->params.average - k->params.least);
    const size_t least = k->params.least;
    if (size <= least)
        return size;
    uint64_t hash = 0;
    size_t end = least - hashed_bytes;
    while (end < least)
        hash = (hash << 1) + gear[bytes[end++]];
    while (end < size && hash > threshold)
        hash = (hash << 1) + gear[bytes[end++]];
    return end;
}

danbi_status codec_chunk_fire(const codec_chunk_kernel *k)
{
    size_t size;
    const uint8_t *bytes = danbi_reserve_pop_up_to(k->in, k->params.most, &size);
    if (!bytes)
        return DANBI_DONE;
    size = first_piece(k, bytes, size);
    if (!push_piece(k->out_sizes, k->out, bytes, size))
        return DANBI_DONE;
    danbi_commit_pop_some(k->in, size);
    return DANBI_OK;
}

danbi_status codec_chunk_finish(const codec_chunk_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
