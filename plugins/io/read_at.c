// io.read_at: a firing's number tells where in the file its item is, so calls need not take turns.
#include "io_read_at.gen.h"

typedef io_read_at_kernel kernel;
typedef io_read_at_out_item item;

#include "raw_loop.h"
#include "state.h"

typedef struct reader {
    io_stream stream;
    io_lap lap;
} reader;

static danbi_status open_file(const kernel *k, reader *self)
{
    io_stream *stream = &self->stream;
    const danbi_status status = io_open_input(k, stream, k->params.path);
    if (status != DANBI_OK)
        return status;
    if (!S_ISREG(stream->status.st_mode))
        return danbi_fail(k, "%s is no regular file; io.read takes pipes and devices", stream->name);
    if (!IO_IS_BYTE(item) && io_check_raw_file(k, stream, k->params.offset) != DANBI_OK)
        return DANBI_FAILED;
    const int64_t size = stream->status.st_size - k->params.offset;
    if (size < 0)
        return danbi_fail(k, "%s ends before the offset of %lld bytes", stream->name,
                          (long long)k->params.offset);
    const int64_t there = size / (int64_t)sizeof(item), wanted = k->params.count;
    if (wanted > there)
        danbi_warn(k, "%s ends after %lld of the %lld items", stream->name, (long long)there,
                   (long long)wanted);
    else if (wanted < 0)
        io_warn_of_partial_item(k, stream, size % sizeof(item), sizeof(item));
    uint64_t count = wanted < 0 || wanted > there ? there : wanted;
    if (k->params.loop) {
        self->lap = io_plan_lap(k, stream, k->params.offset, count);
        count = self->lap.items > 0 ? DANBI_ENDLESS : 0;
    }
    danbi_set_firings(k, count);
    return DANBI_OK;
}

static danbi_status close_file(const kernel *k, const reader *self)
{
    return io_close_input(k, &self->stream);
}

IO_DEFINE_BLOCK_HOOKS(io_read_at, reader, open_file, close_file, 0)

danbi_status io_read_at_fire(const kernel *k, size_t n)
{
    const reader *self = k->state;
    if (k->params.loop)
        return io_read_laps(k, &self->stream, self->lap, k->first, k->out, n);
    const off_t start = k->params.offset + (off_t)(k->first * sizeof(item));
    return io_read_from(k, &self->stream, start, k->out, n * sizeof(item));
}
