// codec.deflate: the packed size is known only after the work, so the outputs are reserved after it.
#include "codec_deflate.gen.h"

#include "../common/streams.h"
#include "compressor.h"

danbi_status codec_deflate_fire(const codec_deflate_kernel *k)
{
    size_t size;
    const uint8_t *piece = reserve_piece(k->in_sizes, k->in, &size);
    if (!piece)
        return DANBI_DONE;
    compressor *zlib = danbi_scratch(k, sizeof *zlib, end_compressor);
    const size_t packed_size = pack(zlib, (int)k->params.level, MAX_WBITS, piece, 0, size, Z_FINISH);
    if (packed_size == 0)
        return danbi_fail(k, "there is no memory to compress a piece of %zu bytes", size);
    danbi_commit_pop(k->in);
    return push_piece(k->out_sizes, k->out, zlib->result, packed_size) ? DANBI_OK : DANBI_DONE;
}
