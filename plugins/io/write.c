// io.write: writes straight from its queue. It opens its file in `init`, so that a bad path fails early,
// but empties it only at the first firing, so that a run that cannot start harms nothing.
#include "io_write.gen.h"

#include "same_file.h"

#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

typedef io_write_in_item item;

enum { open_flags = O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

typedef struct writer {
    io_stream stream; // for a FIFO that nobody reads yet, not open
    bool is_standard;
    bool created;
    bool started;
} writer;

static danbi_status fail_to_write(const io_write_kernel *k, const writer *self, int cause)
{
    return danbi_fail(k, "cannot write %s: %s", self->stream.name, strerror(cause));
}

static bool is_fifo(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

static danbi_status open_output(const io_write_kernel *k, writer *self)
{
    io_stream *stream = &self->stream;
    const char *path = k->params.path;
    self->is_standard = strcmp(path, "-") == 0;
    stream->name = self->is_standard ? "standard output" : path;
    if (self->is_standard) {
        if (!io_adopt_standard(stream, STDOUT_FILENO))
            return fail_to_write(k, self, errno);
        io_reopen_for_writing(stream);
    } else {
        self->created = io_adopt(stream, open(path, open_flags | O_CREAT | O_EXCL, 0666));
        if (!self->created && !io_adopt(stream, open(path, open_flags | O_CREAT, 0666))) {
            const int cause = errno;
            return cause == ENXIO && is_fifo(path) ? DANBI_OK : fail_to_write(k, self, cause);
        }
    }
    if (io_is_also_open(stream, O_RDONLY) || io_is_mapped(stream))
        return danbi_fail(k, "%s is both an input and an output", stream->name);
    if (!self->is_standard && io_is_also_open(stream, O_WRONLY))
        return danbi_fail(k, "%s is the output of another kernel too", stream->name);
    return DANBI_OK;
}

// Gives the cause if closing failed, else 0.
static int close_output(const writer *self)
{
    if (self->created && !self->started)
        unlink(self->stream.name);
    return self->stream.fd < 0 || close(self->stream.fd) == 0 || errno == EINTR ? 0 : errno;
}

danbi_status io_write_init(io_write_kernel *k)
{
    if (k->params.path[0] == '\0')
        return DANBI_OK;
    writer *self = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    const danbi_status status = open_output(k, self);
    if (status == DANBI_OK) {
        k->state = self;
    } else {
        close_output(self);
        free(self);
    }
    return status;
}

// Nothing tells a writer that a FIFO has got a reader, except a blocking open. So it looks now and then.
static danbi_status wait_for_reader(const io_write_kernel *k, writer *self)
{
    const struct itimerspec pause = {.it_value.tv_nsec = 20L * 1000 * 1000};
    const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (timer < 0)
        return fail_to_write(k, self, errno);
    danbi_status status = DANBI_OK;
    while (status == DANBI_OK && !io_adopt(&self->stream, open(self->stream.name, open_flags))) {
        if (errno != ENXIO || timerfd_settime(timer, 0, &pause, NULL) != 0)
            status = fail_to_write(k, self, errno);
        else if (!danbi_wait_fd(k, timer, POLLIN))
            status = DANBI_DONE;
    }
    close(timer);
    return status;
}

static danbi_status start(const io_write_kernel *k, writer *self)
{
    self->started = true;
    if (self->stream.fd < 0)
        return wait_for_reader(k, self);
    if (!self->is_standard && S_ISREG(self->stream.status.st_mode) && self->stream.status.st_size > 0 &&
        ftruncate(self->stream.fd, 0) != 0)
        return fail_to_write(k, self, errno);
    return DANBI_OK;
}

static ssize_t write_some(const io_stream *stream, const unsigned char *bytes, size_t size)
{
    if (S_ISSOCK(stream->status.st_mode))
        return send(stream->fd, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    // A wait promises room for only so much.
    return write(stream->fd, bytes, stream->may_sleep && size > PIPE_BUF ? PIPE_BUF : size);
}

// Counts up `written`. Anything but DANBI_OK ends the kernel.
static danbi_status write_all(const io_write_kernel *k, const unsigned char *bytes, size_t size,
                              size_t *written)
{
    const writer *self = k->state;
    bool must_wait = self->stream.may_sleep;
    while (*written < size) {
        if (must_wait && !danbi_wait_fd_draining(k, self->stream.fd, POLLOUT))
            return DANBI_DONE;
        const ssize_t count = write_some(&self->stream, bytes + *written, size - *written);
        const int cause = count < 0 ? errno : 0;
        if (cause == EPIPE) {
            danbi_warn(k, "%s was closed by its reader, so the rest is not written", self->stream.name);
            return DANBI_DONE;
        }
        if (cause != 0 && cause != EAGAIN && cause != EINTR)
            return fail_to_write(k, self, cause);
        *written += count < 0 ? 0 : (size_t)count;
        must_wait = self->stream.may_sleep || cause == EAGAIN;
    }
    return DANBI_OK;
}

danbi_status io_write_fire(const io_write_kernel *k)
{
    writer *self = k->state;
    danbi_status status = self && !self->started ? start(k, self) : DANBI_OK;
    if (status != DANBI_OK)
        return status;
    size_t count;
    const item *items = danbi_reserve_pop_available(k->in, io_items_per_call(sizeof(item)), &count);
    if (!items)
        return DANBI_DONE;
    if (self) {
        size_t written = 0;
        status = write_all(k, (const unsigned char *)items, count * sizeof(item), &written);
        count = written / sizeof(item);
    }
    danbi_commit_pop_some(k->in, count);
    return status;
}

danbi_status io_write_finish(const io_write_kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DANBI_OK;
    const int cause = close_output(self);
    const danbi_status status = cause == 0 ? DANBI_OK : fail_to_write(k, self, cause);
    free(self);
    return status;
}
