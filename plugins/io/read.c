// io.read: reads straight into its queue, and passes on whatever has arrived without waiting for more.
// A large regular file is read by many workers at once.
#include "io_read.gen.h"

typedef io_read_kernel kernel;
typedef io_read_out_item item;

#include "raw_loop.h"
#include "state.h"

#include <danbi/block_form.h>

typedef struct reader {
    io_stream stream;
    io_raw_start start;
    uint64_t expected; // items, until the runtime has been told
    io_lap lap;
    uint64_t looped;     // items, in all laps
    size_t partial_size; // a pipe may cut an item anywhere, and its start waits here
    unsigned char partial[sizeof(item)];
} reader;

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    if (status != DANBI_OK || !S_ISREG(self->stream.status.st_mode))
        return status == DANBI_OK ? io_check_loop(k, &self->stream) : status;
    const off_t start = lseek(self->stream.fd, 0, SEEK_CUR);
    const uint64_t size = io_bytes_left(&self->stream);
    // A regular file fails here, before anything is written.
    if (!IO_IS_BYTE(item) && io_check_raw_file(k, &self->stream, start) != DANBI_OK)
        return DANBI_FAILED;
    self->expected = size / sizeof(item);
    if (k->params.loop) {
        io_warn_of_partial_item(k, &self->stream, size % sizeof(item), sizeof(item));
        self->lap = io_plan_lap(k, &self->stream, start, self->expected);
        self->expected = self->lap.items > 0 ? DANBI_ENDLESS : 0;
    }
    return DANBI_OK;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    return io_close_input(k, &self->stream);
}

IO_DEFINE_HOOKS(io_read, reader, open_reader, close_reader)

danbi_status io_read_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self || (k->params.loop && self->lap.items == 0) ||
        (self->stream.has_peer && !danbi_wait_fd(k, self->stream.fd, POLLIN)))
        return DANBI_DONE;
    if (self->expected > 0)
        danbi_expect_items(k->out, self->expected);
    self->expected = 0;
    size_t room;
    unsigned char *window =
        (unsigned char *)danbi_reserve_push_available(k->out, items_per_call(sizeof(item)), &room);
    if (!window)
        return DANBI_DONE;
    if (k->params.loop) {
        const danbi_status status =
            io_read_laps(k, &self->stream, self->lap, self->looped, (item *)window, room);
        danbi_commit_push_some(k->out, status == DANBI_OK ? room : 0);
        self->looped += room;
        return status;
    }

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

static danbi_status open_for_blocks(kernel *k)
{
    const danbi_status status = io_read_init(k);
    if (status != DANBI_OK)
        return status;
    const reader *self = k->state;
    if (!k->params.loop)
        io_warn_of_partial_item(k, &self->stream, io_bytes_left(&self->stream) % sizeof(item), sizeof(item));
    danbi_set_firings(k, self->expected);
    return DANBI_OK;
}

static danbi_status read_block(const kernel *k, size_t n)
{
    const reader *self = k->state;
    if (k->params.loop)
        return io_read_laps(k, &self->stream, self->lap, k->first, danbi_block_items(k->out), n);
    return io_read_from(k, &self->stream, (off_t)(k->first * sizeof(item)), danbi_block_items(k->out),
                        n * sizeof(item));
}

// The size of a small file may not be that of its contents, as in /proc and /sys.
const danbi_block_form *io_read_block_form(const kernel *k)
{
    static const danbi_block_form form = DANBI_BLOCK_FORM(open_for_blocks, read_block);
    struct stat status;
    const bool is_large = stat(k->params.path, &status) == 0 && status.st_size >= 1 << 20;
    return is_large && danbi_is_plain_file(k->params.path) ? &form : NULL;
}
