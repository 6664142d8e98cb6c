// io.test_source: one parallel block kernel for a file or for noise. Choosing between two kernels would take
// a sequential third, and every item would cross between cores there.
#include "io_test_source.gen.h"

typedef io_test_source_kernel kernel;
typedef io_test_source_out_item item;
typedef __typeof__(__real__(item) 0) real;

#include "../common/number.h"
#include "../common/temporary.h"
#include "positioned.h"
#include "state.h"

typedef struct source {
    io_stream stream;
    off_t start;
} source;

static danbi_status copy_to_end(const kernel *k, const io_stream *stream, FILE *copy)
{
    char bytes[16 << 10];
    // A wait that is short enough to notice Ctrl-C.
    for (struct pollfd wait = {stream->fd, POLLIN, 0}; danbi_run_state(k) == DANBI_RUNNING;) {
        if (poll(&wait, 1, 100) <= 0)
            continue;
        const ssize_t got = read(stream->fd, bytes, sizeof bytes);
        if (got < 0 && errno != EAGAIN && errno != EINTR)
            return io_fail_to_read(k, stream, errno);
        if (got == 0 || (got > 0 && fwrite(bytes, got, 1, copy) != 1))
            break;
    }
    return DANBI_OK;
}

// A parallel kernel must know its number of firings beforehand, which a pipe does not tell.
static danbi_status replace_by_copy(const kernel *k, io_stream *stream)
{
    FILE *copy = open_temporary_file();
    danbi_status status = copy ? copy_to_end(k, stream, copy) : DANBI_OK;
    close(stream->fd);
    stream->fd = -1;
    const bool is_kept = copy && fflush(copy) == 0 && !ferror(copy) &&
                         io_adopt(stream, fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0));
    if (status == DANBI_OK && !is_kept)
        status = danbi_fail(k, "cannot keep %s in a temporary file: %s", stream->name, strerror(errno));
    if (copy)
        fclose(copy);
    return status;
}

static danbi_status open_source(const kernel *k, source *self)
{
    danbi_status status = io_open_input(k, &self->stream, k->params.path);
    if (status == DANBI_OK && S_ISREG(self->stream.status.st_mode))
        self->start = self->stream.status.st_size - (off_t)io_bytes_left(&self->stream);
    else if (status == DANBI_OK)
        status = replace_by_copy(k, &self->stream);
    if (status == DANBI_OK)
        status = io_check_raw_file(k, &self->stream, self->start);
    if (status != DANBI_OK)
        return status;
    const size_t size = self->stream.status.st_size - self->start;
    io_warn_of_partial_item(k, &self->stream, size % sizeof(item), sizeof(item));
    danbi_set_firings(k, size / sizeof(item));
    return DANBI_OK;
}

static danbi_status close_source(const kernel *k, const source *self)
{
    return io_close_input(k, &self->stream);
}

IO_DEFINE_BLOCK_HOOKS(io_test_source, source, open_source, close_source, k->params.count)

// A hash of 32 bits, since those multiply in vectors.
static real noise(uint32_t index)
{
    index = (index + 1) * 0x9e3779b1;
    index = (index ^ index >> 16) * 0x85ebca6b;
    index = (index ^ index >> 13) * 0xc2b2ae35;
    return IS_INTEGER(item) ? (real)index : (real)((real)((int32_t)index >> 8) * 0x1p-23f);
}

danbi_status io_test_source_fire(const kernel *k, size_t n)
{
    const source *self = k->state;
    if (self)
        return io_read_from(k, &self->stream, self->start + (off_t)(k->first * sizeof(item)), k->out,
                            n * sizeof(item));
    const size_t parts = sizeof(item) == sizeof(real) ? 1 : 2;
    real *out = (real *)k->out;
    uint32_t index = k->first * parts;
    for (size_t i = 0; i < n * parts; ++i)
        out[i] = noise(index++);
    return DANBI_OK;
}
