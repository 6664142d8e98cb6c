// io.read: reads straight into its queue, and passes on whatever has arrived without waiting for more.
#include "io_read.gen.h"

#include "same_file.h"

#include <poll.h>

typedef io_read_out_item item;

typedef struct reader {
    io_stream stream;
    size_t partial_size; // a pipe may cut an item anywhere, and its start waits here
    unsigned char partial[sizeof(item)];
} reader;

static danbi_status fail_to_read(const io_read_kernel *k, const io_stream *stream, int cause)
{
    return danbi_fail(k, "cannot read %s: %s", stream->name, strerror(cause));
}

static danbi_status open_input(const io_read_kernel *k, io_stream *stream)
{
    const char *path = k->params.path;
    const bool is_standard = strcmp(path, "-") == 0;
    stream->name = is_standard ? "standard input" : path;
    if (is_standard ? !io_adopt_standard(stream, STDIN_FILENO)
                    : !io_adopt(stream, open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)))
        return fail_to_read(k, stream, errno);
    if (S_ISDIR(stream->status.st_mode))
        return fail_to_read(k, stream, EISDIR);
    if (io_is_also_open(stream, O_WRONLY))
        return danbi_fail(k, "%s is both an input and an output", stream->name);
    return DANBI_OK;
}

static void release(reader *self)
{
    if (self->stream.fd >= 0)
        close(self->stream.fd);
    free(self);
}

danbi_status io_read_init(io_read_kernel *k)
{
    if (k->params.path[0] == '\0')
        return DANBI_OK;
    reader *self = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    const danbi_status status = open_input(k, &self->stream);
    if (status == DANBI_OK)
        k->state = self;
    else
        release(self);
    return status;
}

danbi_status io_read_fire(const io_read_kernel *k)
{
    reader *self = k->state;
    if (!self || (self->stream.has_peer && !danbi_wait_fd(k, self->stream.fd, POLLIN)))
        return DANBI_DONE;
    size_t room;
    unsigned char *window =
        (unsigned char *)danbi_reserve_push_available(k->out, io_items_per_call(sizeof(item)), &room);
    if (!window)
        return DANBI_DONE;

    const ssize_t got =
        read(self->stream.fd, window + self->partial_size, room * sizeof(item) - self->partial_size);
    if (got > 0) {
        const size_t bytes = self->partial_size + (size_t)got;
        memcpy(window, self->partial, self->partial_size);
        self->partial_size = bytes % sizeof(item);
        memcpy(self->partial, window + bytes - self->partial_size, self->partial_size);
        danbi_commit_push_some(k->out, bytes / sizeof(item));
        return DANBI_OK;
    }

    const int cause = got < 0 ? errno : 0;
    danbi_commit_push_some(k->out, 0);
    if (cause == EAGAIN || cause == EINTR) {
        self->stream.has_peer = self->stream.has_peer || cause == EAGAIN; // a device that has nothing yet
        return DANBI_OK;
    }
    if (cause != 0)
        return fail_to_read(k, &self->stream, cause);
    if (self->partial_size > 0)
        danbi_warn(k, "%s ends in a partial item (%zu of %zu bytes), which is left out", self->stream.name,
                   self->partial_size, sizeof(item));
    return DANBI_DONE;
}

danbi_status io_read_finish(const io_read_kernel *k)
{
    if (k->state)
        release(k->state);
    return DANBI_OK;
}
