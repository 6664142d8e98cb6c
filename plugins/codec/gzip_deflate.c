// codec.gzip_deflate: each block ends on a byte boundary, so the blocks in a row are one deflate stream.
#include "codec_gzip_deflate.gen.h"

#include "../common/streams.h"
#include "open_block.h"

typedef struct packers {
    compressor zlib;
    open_packer libdeflate;
} packers;

static void end_packers(void *scratch)
{
    packers *self = scratch;
    end_compressor(&self->zlib);
    end_open_packer(&self->libdeflate);
}

// libdeflate cannot refer to the history, so it takes only blocks that are too long for that to matter.
static size_t pack_block(packers *self, int level, const uint8_t *bytes, codec_span cut)
{
    enum { long_block = 256 << 10 };
    if (cut.size >= long_block)
        return pack_open(&self->libdeflate, &self->zlib, level, bytes, cut.size);
    return pack(&self->zlib, level, -MAX_WBITS, bytes, cut.history, cut.size,
                cut.size > 0 ? Z_SYNC_FLUSH : Z_FINISH);
}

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
    packers *self = danbi_scratch(k, sizeof *self, end_packers);
    const uint8_t *bytes = window + cut.history;
    const codec_block block = {
        .size = cut.size,
        .crc = libdeflate_crc32(0, bytes, cut.size),
        .packed_size = pack_block(self, (int)k->params.level, bytes, cut),
    };
    if (block.packed_size == 0)
        return danbi_fail(k, "there is no memory to compress a block");
    danbi_commit_pop(k->in);

    danbi_keep_ticket(k->out);
    return PUSH_ALL(k->blocks, &block, 1) && PUSH_ALL(k->out, self->zlib.result, block.packed_size)
               ? DANBI_OK
               : DANBI_DONE;
}
