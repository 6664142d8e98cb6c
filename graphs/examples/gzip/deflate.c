// Compresses one block. Each ends on a byte boundary, so the blocks in a row are one deflate stream.
#include "deflate.gen.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

// A parallel kernel keeps no state. This is scratch memory, which a later firing finds as it was left.
typedef struct {
    z_stream stream;
    bool started;
    uint8_t packed[];
} compressor;

// A block can grow a little, and the flush adds a few bytes.
static size_t packed_limit(const deflate_kernel *k)
{
    return compressBound(k->params.block) + 64;
}

static void end_compressor(void *scratch)
{
    compressor *c = scratch;
    if (c->started)
        deflateEnd(&c->stream);
}

// NULL if zlib has no memory.
static compressor *fresh_compressor(const deflate_kernel *k)
{
    enum { RAW_STREAM = -MAX_WBITS, MEMORY_LEVEL = 8 };

    compressor *c = danbi_scratch(k, sizeof(compressor) + packed_limit(k), end_compressor);
    if (!c->started)
        c->started = deflateInit2(&c->stream, (int)k->params.level, Z_DEFLATED, RAW_STREAM, MEMORY_LEVEL,
                                  Z_DEFAULT_STRATEGY) == Z_OK;
    return c->started && deflateReset(&c->stream) == Z_OK ? c : NULL;
}

// Leaves the result in c->packed and returns its size, or 0 if zlib fails.
static size_t pack(compressor *c, size_t limit, const uint8_t *window, block_cut cut)
{
    z_stream *stream = &c->stream;
    if (deflateSetDictionary(stream, window, cut.history) != Z_OK)
        return 0;
    stream->next_in = window + cut.history;
    stream->avail_in = cut.size;
    stream->next_out = c->packed;
    stream->avail_out = limit;
    const int status = deflate(stream, cut.size > 0 ? Z_SYNC_FLUSH : Z_FINISH);
    return status >= Z_OK && stream->avail_out > 0 ? limit - stream->avail_out : 0;
}

static danbi_status send_block(const deflate_kernel *k, packed_block block, const uint8_t *bytes)
{
    packed_block *facts = danbi_reserve_push(k->blocks, 1);
    uint8_t *packed = facts ? danbi_reserve_push(k->packed, block.packed_size) : NULL;
    if (!packed)
        return DANBI_DONE;
    *facts = block;
    memcpy(packed, bytes, block.packed_size);
    danbi_commit_push(k->blocks);
    danbi_commit_push(k->packed);
    return DANBI_OK;
}

danbi_status deflate_init(deflate_kernel *k)
{
    if (k->params.level < Z_NO_COMPRESSION || k->params.level > Z_BEST_COMPRESSION)
        return danbi_fail(k, "level is %lld, but must be from 0 to 9", (long long)k->params.level);
    return DANBI_OK;
}

danbi_status deflate_fire(const deflate_kernel *k)
{
    const block_cut *next = danbi_reserve_pop(k->cuts, 1);
    if (!next)
        return DANBI_DONE;
    const block_cut cut = *next;
    danbi_commit_pop(k->cuts);

    const size_t length = (size_t)cut.history + cut.size;
    const uint8_t *window = danbi_reserve_peek_pop(k->bytes, length, length - cut.keep);
    if (!window)
        return DANBI_DONE;

    // The packed size is known only after the work, so the outputs are reserved after it.
    compressor *c = fresh_compressor(k);
    if (!c)
        return danbi_fail(k, "zlib is out of memory");
    const packed_block block = {
        .size = cut.size,
        .crc = crc32(0, window + cut.history, cut.size),
        .packed_size = pack(c, packed_limit(k), window, cut),
    };
    if (block.packed_size == 0)
        return danbi_fail(k, "zlib could not compress a block");
    danbi_commit_pop(k->bytes);

    return send_block(k, block, c->packed);
}
