// io.read: reads straight into its queue, and passes on whatever has arrived without waiting for more.
#include "io_read.gen.h"

typedef io_read_kernel kernel;
typedef io_read_out_item item;

#include "raw_input.h"
#include "state.h"

typedef struct reader {
    io_stream stream;
    io_raw_start start;
    uint64_t expected;   // items, until the runtime has been told
    size_t partial_size; // a pipe may cut an item anywhere, and its start waits here
    unsigned char partial[sizeof(item)];
} reader;

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    self->expected = io_bytes_left(&self->stream) / sizeof(item);
    // A regular file fails here, before anything is written.
    return status == DANBI_OK && !IO_IS_BYTE(item) && S_ISREG(self->stream.status.st_mode)
               ? io_check_raw_file(k, &self->stream, lseek(self->stream.fd, 0, SEEK_CUR))
               : status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    return io_close_input(k, &self->stream);
}

IO_DEFINE_HOOKS(io_read, reader, open_reader, close_reader)

danbi_status io_read_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self || (self->stream.has_peer && !danbi_wait_fd(k, self->stream.fd, POLLIN)))
        return DANBI_DONE;
    if (self->expected > 0)
        danbi_expect_items(k->out, self->expected);
    self->expected = 0;
    size_t room;
    unsigned char *window =
        (unsigned char *)danbi_reserve_push_available(k->out, items_per_call(sizeof(item)), &room);
    if (!window)
        return DANBI_DONE;

    const ssize_t got =
        read(self->stream.fd, window + self->partial_size, room * sizeof(item) - self->partial_size);
    if (got > 0) {
        if (!IO_IS_BYTE(item) &&
            io_check_raw_bytes(k, &self->stream, &self->start, window + self->partial_size, got) != DANBI_OK)
            return DANBI_FAILED;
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
        return io_fail_to_read(k, &self->stream, cause);
    io_warn_of_partial_item(k, &self->stream, self->partial_size, sizeof(item));
    return DANBI_DONE;
}
