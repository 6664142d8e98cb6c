// codec.sha256: one firing hashes one piece.
#include "codec_sha256.gen.h"

#include "../common/streams.h"

#include <openssl/sha.h>

danbi_status codec_sha256_fire(const codec_sha256_kernel *k)
{
    size_t size;
    const uint8_t *piece = reserve_piece(k->in_sizes, k->in, &size);
    codec_sha256_out_item *hash = piece ? danbi_reserve_push(k->out, 1) : NULL;
    if (!hash)
        return DANBI_DONE;
    if (!SHA256(piece, size, hash->bytes))
        return danbi_fail(k, "OpenSSL could not hash a piece");
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
