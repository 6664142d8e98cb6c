// Opens and reads a kernel's input. The kernel's file first names its struct `kernel`.
#pragma once

#include "stream.h"

#include <poll.h>

static inline danbi_status io_fail_to_read(const kernel *k, const io_stream *stream, int cause)
{
    return danbi_fail(k, "cannot read %s: %s", stream->name, strerror(cause));
}

static inline danbi_status io_open_input(const kernel *k, io_stream *stream, const char *path)
{
    const bool is_standard = strcmp(path, "-") == 0;
    stream->name = is_standard ? "standard input" : path;
    if (is_standard ? !io_adopt_standard(stream, STDIN_FILENO)
                    : !io_adopt(stream, open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)))
        return io_fail_to_read(k, stream, errno);
    if (S_ISDIR(stream->status.st_mode))
        return io_fail_to_read(k, stream, EISDIR);
    return DANBI_OK;
}

static inline danbi_status io_close_input(const kernel *k, const io_stream *stream)
{
    (void)k;
    if (stream->fd >= 0)
        close(stream->fd);
    return DANBI_OK;
}

static inline void io_warn_of_partial_item(const kernel *k, const io_stream *stream, size_t size,
                                           size_t whole)
{
    if (size > 0)
        danbi_warn(k, "%s ends in a partial item (%zu of %zu bytes), which is left out", stream->name, size,
                   whole);
}

// What is left to read of a regular file, or else 0.
static inline uint64_t io_bytes_left(const io_stream *stream)
{
    const off_t place = S_ISREG(stream->status.st_mode) ? lseek(stream->fd, 0, SEEK_CUR) : -1;
    return place >= 0 && place < stream->status.st_size ? stream->status.st_size - place : 0;
}

// Reads what has arrived, waiting for the first byte. `got` is 0 at the end. DANBI_DONE if the run stops
// first.
static inline danbi_status io_read_some(const kernel *k, io_stream *stream, void *bytes, size_t size,
                                        size_t *got)
{
    for (;;) {
        if (stream->has_peer && !danbi_wait_fd(k, stream->fd, POLLIN))
            return DANBI_DONE;
        const ssize_t count = read(stream->fd, bytes, size);
        if (count >= 0) {
            *got = count;
            return DANBI_OK;
        }
        if (errno != EAGAIN && errno != EINTR)
            return io_fail_to_read(k, stream, errno);
        stream->has_peer = stream->has_peer || errno == EAGAIN; // a device that has nothing yet
    }
}

// Appends to `bytes` until it holds `size`, or the input ends.
static inline danbi_status io_read_up_to(const kernel *k, io_stream *stream, io_bytes *bytes, size_t size)
{
    for (size_t got = 1; got > 0 && bytes->size < size; bytes->size += got) {
        const size_t wanted = smaller(size - bytes->size, items_per_call(1));
        if (!io_make_room(bytes, wanted))
            return io_fail_to_read(k, stream, ENOMEM);
        const danbi_status status = io_read_some(k, stream, bytes->data + bytes->size, wanted, &got);
        if (status != DANBI_OK)
            return status;
    }
    return DANBI_OK;
}
