// codec.crc32: one firing hashes one piece.
#include "codec_crc32.gen.h"

#include "../common/streams.h"

#include <zlib.h>

danbi_status codec_crc32_fire(const codec_crc32_kernel *k)
{
    size_t size;
    const uint8_t *piece = reserve_piece(k->in_sizes, k->in, &size);
    codec_crc32_out_item *hash = piece ? danbi_reserve_push(k->out, 1) : NULL;
    if (!hash)
        return DANBI_DONE;
    *hash = crc32_z(0, piece, size);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
