// An open file, pipe, socket or terminal, used so that no call ever puts a worker to sleep.
#pragma once

#include "../common/streams.h"
#include "../common/text/bytes.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct io_stream {
    int fd;           // our own, or -1
    const char *name; // for messages
    struct stat status;
    bool has_peer;  // another process decides when bytes can move
    bool may_sleep; // it has a peer and is blocking, so it is safe to use only right after a wait
} io_stream;

// Takes `fd` over. False if it is no open descriptor, with the cause in errno.
static inline bool io_adopt(io_stream *stream, int fd)
{
    stream->fd = fd;
    if (fd < 0 || fstat(fd, &stream->status) != 0)
        return false;
    stream->has_peer = S_ISFIFO(stream->status.st_mode) || S_ISSOCK(stream->status.st_mode) || isatty(fd);
    stream->may_sleep = stream->has_peer && !(fcntl(fd, F_GETFL) & O_NONBLOCK);
    return true;
}

// The flags of a standard stream are shared with other processes, and are never changed.
static inline bool io_adopt_standard(io_stream *stream, int standard_fd)
{
    return io_adopt(stream, fcntl(standard_fd, F_DUPFD_CLOEXEC, 0));
}

// Opening a pipe or a terminal again gives flags of our own, and so large writes that never sleep.
static inline void io_reopen_for_writing(io_stream *stream)
{
    unsigned number;
    const bool would_be_a_new_terminal = ioctl(stream->fd, TIOCGPTN, &number) == 0;
    if (!stream->may_sleep || would_be_a_new_terminal || (fcntl(stream->fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", stream->fd);
    const int fd = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return;
    close(stream->fd);
    stream->fd = fd;
    stream->may_sleep = false;
}
