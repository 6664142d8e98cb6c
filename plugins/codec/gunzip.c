// codec.gunzip: decompresses from one queue straight into the other.
#include "codec_gunzip.gen.h"

#include "../common/streams.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

typedef struct decompressor {
    z_stream stream;
    bool is_inside_member; // a gzip file may hold several in a row
    bool has_more_output;
    bool has_ended_member;
    bool is_in_padding; // zeros after the last member, as tape blocks have
} decompressor;

danbi_status codec_gunzip_init(codec_gunzip_kernel *k)
{
    enum { gzip_window = 16 + MAX_WBITS };
    decompressor *self = calloc(1, sizeof *self);
    if (!self || inflateInit2(&self->stream, gzip_window) != Z_OK) {
        free(self);
        return danbi_fail(k, "out of memory");
    }
    k->state = self;
    return DANBI_OK;
}

static danbi_status fail_for_garbage(const codec_gunzip_kernel *k)
{
    return danbi_fail(k, "trailing garbage follows the gzip stream, or its next member is damaged");
}

static danbi_status pass_padding(const codec_gunzip_kernel *k, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; ++i)
        if (bytes[i] != 0)
            return fail_for_garbage(k);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

danbi_status codec_gunzip_fire(const codec_gunzip_kernel *k)
{
    decompressor *self = k->state;
    z_stream *stream = &self->stream;
    size_t size = 0, room;
    const uint8_t *bytes = self->has_more_output
                               ? danbi_reserve_pop(k->in, 0)
                               : danbi_reserve_pop_available(k->in, items_per_call(1), &size);
    if (bytes && self->has_ended_member && !self->is_inside_member) {
        self->is_in_padding = self->is_in_padding || bytes[0] == 0;
        if (self->is_in_padding)
            return pass_padding(k, bytes, size);
    }
    uint8_t *window = danbi_reserve_push_available(k->out, items_per_call(1), &room);
    const bool is_whole = self->has_ended_member && !self->is_inside_member;
    if (window && !bytes && !is_whole && danbi_run_state(k) == DANBI_RUNNING)
        return danbi_fail(k, "the gzip stream is %s", self->is_inside_member ? "truncated" : "empty");
    if (!window || !bytes)
        return DANBI_DONE;

    stream->next_in = bytes;
    stream->avail_in = size;
    stream->next_out = window;
    stream->avail_out = room;
    const int status = inflate(stream, Z_NO_FLUSH);
    if (status == Z_DATA_ERROR && self->has_ended_member && stream->total_in <= 2)
        return fail_for_garbage(k);
    if (status < Z_OK && status != Z_BUF_ERROR)
        return danbi_fail(k, "this is no whole gzip stream: %s", stream->msg ? stream->msg : zError(status));
    danbi_commit_pop_some(k->in, size - stream->avail_in);
    danbi_commit_push_some(k->out, room - stream->avail_out);
    self->is_inside_member = status != Z_STREAM_END;
    self->has_more_output = self->is_inside_member && stream->avail_out == 0;
    self->has_ended_member = self->has_ended_member || status == Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(stream);
    return DANBI_OK;
}

danbi_status codec_gunzip_finish(const codec_gunzip_kernel *k)
{
    decompressor *self = k->state;
    inflateEnd(&self->stream);
    free(self);
    return DANBI_OK;
}
