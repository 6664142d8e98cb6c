// codec.gzip_deflate: each block ends on a byte boundary, so the blocks in a row are one deflate stream.
#include "codec_gzip_deflate.gen.h"

#include "../common/streams.h"
#include "compressor.h"

danbi_status codec_gzip_deflate_fire(const codec_gzip_deflate_kernel *k)
{
    const codec_span *next = danbi_reserve_pop(k->cuts, 1);
    if (!next)
        return DANBI_DONE;
    const codec_span cut = *next;
    danbi_commit_pop(k->cuts);

    const size_t length = (size_t)cut.history + cut.size;
    const uint8_t *window = danbi_reserve_peek_pop(k->in, length, length - cut.keep);
    if (!window)
        return DANBI_DONE;

    // The packed size is known only after the work, so the outputs are reserved after it.
    compressor *zlib = danbi_scratch(k, sizeof *zlib, end_compressor);
    const uint8_t *bytes = window + cut.history;
    const codec_block block = {
        .size = cut.size,
        .crc = crc32(0, bytes, cut.size),
        .packed_size = pack(zlib, (int)k->params.level, -MAX_WBITS, bytes, cut.history, cut.size,
                            cut.size > 0 ? Z_SYNC_FLUSH : Z_FINISH),
    };
    if (block.packed_size == 0)
        return danbi_fail(k, "there is no memory to compress a block");
    danbi_commit_pop(k->in);

    danbi_keep_ticket(k->out);
    return PUSH_ALL(k->blocks, &block, 1) && PUSH_ALL(k->out, zlib->result, block.packed_size) ? DANBI_OK
                                                                                               : DANBI_DONE;
}
