// codec.xxh3: one firing hashes one piece.
#include "codec_xxh3.gen.h"

#include "../common/streams.h"

#include <xxhash.h>

danbi_status codec_xxh3_fire(const codec_xxh3_kernel *k)
{
    size_t size;
    const uint8_t *piece = reserve_piece(k->in_sizes, k->in, &size);
    codec_xxh3_out_item *hash = piece ? danbi_reserve_push(k->out, 1) : NULL;
    if (!hash)
        return DANBI_DONE;
    *hash = XXH3_64bits(piece, size);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
