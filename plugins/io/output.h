// Opens and writes a kernel's output. The file is opened in `init`, so that a bad path fails early, and the
// runtime replaces an old one only at the end of the run. The kernel's file first names its struct `kernel`.
#pragma once

#include "stream.h"

#include <danbi/block_form.h>

#include <limits.h>
#include <poll.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

enum { io_output_flags = O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

#define IO_READER_HAS_LEFT "%s was closed by its reader, so the rest is not written"

typedef struct io_output {
    io_stream stream; // for a FIFO that nobody reads yet, not open
    bool started;     // or else the file is left as it was
} io_output;

static inline danbi_status io_fail_to_write(const kernel *k, const io_output *self, int cause)
{
    return danbi_fail(k, "cannot write %s: %s", self->stream.name, strerror(cause));
}

static inline bool io_has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static inline danbi_status io_open_output(const kernel *k, io_output *self, const char *path)
{
    io_stream *stream = &self->stream;
    const bool is_standard = strcmp(path, "-") == 0;
    *self = (io_output){.stream.name = is_standard ? "standard output" : path};
    // Opening a FIFO or a terminal must not wait, and neither holds anything to lose.
    struct stat status;
    if (!is_standard && stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))) {
        const bool is_open = io_adopt(stream, open(path, io_output_flags));
        return is_open || (errno == ENXIO && S_ISFIFO(status.st_mode)) ? DANBI_OK
                                                                       : io_fail_to_write(k, self, errno);
    }
    if (!io_adopt(stream, danbi_open_output(k, path)))
        return DANBI_FAILED;
    io_reopen_for_writing(stream);
    return DANBI_OK;
}

static inline danbi_status io_close_output(const kernel *k, io_output *self)
{
    // A writer that a failure kept from firing still leaves its partial file, so that every failure looks
    // alike.
    if (self->stream.fd >= 0 && !self->started && danbi_run_state(k) != DANBI_CANCELLED)
        danbi_discard_output(k, self->stream.name);
    const bool is_closed = self->stream.fd < 0 || close(self->stream.fd) == 0 || errno == EINTR;
    self->stream.fd = -1;
    return is_closed ? DANBI_OK : io_fail_to_write(k, self, errno);
}

// Nothing tells a writer that a FIFO has got a reader, except a blocking open. So it looks now and then.
static inline danbi_status io_wait_for_reader(const kernel *k, io_output *self)
{
    const struct itimerspec pause = {.it_value.tv_nsec = 20L * 1000 * 1000};
    const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (timer < 0)
        return io_fail_to_write(k, self, errno);
    danbi_status status = DANBI_OK;
    while (status == DANBI_OK && !io_adopt(&self->stream, open(self->stream.name, io_output_flags))) {
        if (errno != ENXIO || timerfd_settime(timer, 0, &pause, NULL) != 0)
            status = io_fail_to_write(k, self, errno);
        else if (!danbi_wait_fd(k, timer, POLLIN))
            status = DANBI_DONE;
    }
    close(timer);
    return status;
}

// Does nothing for an output that has started, or for NULL.
static inline danbi_status io_start_output(const kernel *k, io_output *self)
{
    if (!self || self->started)
        return DANBI_OK;
    self->started = true;
    return self->stream.fd < 0 ? io_wait_for_reader(k, self) : DANBI_OK;
}

static inline ssize_t io_write_some(const io_stream *stream, const char *bytes, size_t size)
{
    if (S_ISSOCK(stream->status.st_mode))
        return send(stream->fd, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    // A wait promises room for only so much.
    return write(stream->fd, bytes, stream->may_sleep && size > PIPE_BUF ? PIPE_BUF : size);
}

// Counts up `written`. Anything but DANBI_OK ends the kernel.
static inline danbi_status io_write_counting(const kernel *k, const io_output *self, const void *bytes,
                                             size_t size, size_t *written)
{
    bool must_wait = self->stream.may_sleep;
    while (*written < size) {
        if (must_wait && !danbi_wait_fd_draining(k, self->stream.fd, POLLOUT))
            return DANBI_DONE;
        const ssize_t count = io_write_some(&self->stream, (const char *)bytes + *written, size - *written);
        const int cause = count < 0 ? errno : 0;
        if (cause == EPIPE) {
            danbi_warn(k, IO_READER_HAS_LEFT, self->stream.name);
            return DANBI_DONE;
        }
        if (cause != 0 && cause != EAGAIN && cause != EINTR)
            return io_fail_to_write(k, self, cause);
        *written += count < 0 ? 0 : (size_t)count;
        must_wait = self->stream.may_sleep || cause == EAGAIN;
    }
    return DANBI_OK;
}

static inline danbi_status io_write_all(const kernel *k, const io_output *self, const void *bytes,
                                        size_t size)
{
    size_t written = 0;
    return io_write_counting(k, self, bytes, size, &written);
}

static inline danbi_status io_discard_block(const kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}

// Lets a writer whose path is empty discard on all workers, fused with what feeds it.
#define IO_DEFINE_DISCARDING_FORM(function)                                                                  \
    const danbi_block_form *function##_block_form(const kernel *k)                                           \
    {                                                                                                        \
        static const danbi_block_form form = DANBI_BLOCK_FORM(function##_init, io_discard_block);            \
        return k->params.path[0] == '\0' ? &form : NULL;                                                     \
    }
