// codec.inflate: the size of a piece is not known beforehand, so its room doubles until it fits.
#include "codec_inflate.gen.h"

#include "../common/streams.h"
#include "compressor.h"

static void end_decompressor(void *scratch)
{
    compressor *self = scratch;
    if (self->started)
        inflateEnd(&self->stream);
    free(self->result);
}

// Gives what is wrong, or NULL.
static const char *unpack(compressor *self, const uint8_t *piece, size_t size, size_t most)
{
    z_stream *stream = &self->stream;
    if (!self->started)
        self->started = inflateInit(stream) == Z_OK;
    if (!self->started || inflateReset(stream) != Z_OK)
        return "there is no memory";
    stream->next_in = piece;
    stream->avail_in = size;
    int status = Z_OK;
    for (size_t room = 4 * size + 1024; status == Z_OK && stream->total_out <= most; room *= 2) {
        room = smaller(room, most + 1);
        if (!make_room(self, room))
            return "there is no memory";
        stream->next_out = self->result + stream->total_out;
        stream->avail_out = room - stream->total_out;
        status = inflate(stream, Z_NO_FLUSH);
    }
    if (stream->total_out > most)
        return "it holds more bytes than `most` allows";
    if (status == Z_STREAM_END)
        return stream->avail_in == 0 ? NULL : "bytes follow its end";
    if (status == Z_NEED_DICT)
        return "it needs a preset dictionary";
    return stream->msg ? stream->msg : "it is truncated";
}

danbi_status codec_inflate_fire(const codec_inflate_kernel *k)
{
    size_t size;
    const uint8_t *piece = reserve_piece(k->in_sizes, k->in, &size);
    if (!piece)
        return DANBI_DONE;
    compressor *zlib = danbi_scratch(k, sizeof *zlib, end_decompressor);
    const char *fault = unpack(zlib, piece, size, k->params.most);
    if (fault)
        return danbi_fail(k, "cannot decompress a piece: %s", fault);
    danbi_commit_pop(k->in);
    return push_piece(k->out_sizes, k->out, zlib->result, zlib->stream.total_out) ? DANBI_OK : DANBI_DONE;
}
