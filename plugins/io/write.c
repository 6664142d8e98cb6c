// io.write: writes straight from its queue. A regular file is written by many workers at once.
#include "io_write.gen.h"

typedef io_write_kernel kernel;
typedef io_write_in_item item;

#include "output.h"
#include "state.h"

static danbi_status open_file(const kernel *k, io_output *self)
{
    return io_open_output(k, self, k->params.path);
}

IO_DEFINE_HOOKS(io_write, io_output, open_file, io_close_output)

danbi_status io_write_fire(const kernel *k)
{
    if (!k->state)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    danbi_status status = io_start_output(k, k->state);
    if (status != DANBI_OK)
        return status;
    size_t count, written = 0;
    const item *items = danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)), &count);
    if (!items)
        return DANBI_DONE;
    status = io_write_counting(k, k->state, items, count * sizeof(item), &written);
    danbi_commit_pop_some(k->in, written / sizeof(item));
    return status;
}

static danbi_status open_for_blocks(kernel *k)
{
    const danbi_status status = io_write_init(k);
    return status == DANBI_OK ? io_start_output(k, k->state) : status;
}

static danbi_status write_block(const kernel *k, size_t n)
{
    const io_output *self = k->state;
    const char *bytes = (const char *)danbi_block_items(k->in);
    const size_t size = n * sizeof(item);
    for (size_t done = 0; self && done < size;) {
        const ssize_t count = danbi_write_at(k, self->stream.fd, bytes + done, size - done,
                                             (off_t)(k->first * sizeof(item) + done));
        if (count < 0 && errno != EINTR)
            return io_fail_to_write(k, self, errno);
        done += count < 0 ? 0 : (size_t)count;
    }
    return DANBI_OK;
}

// Anything but a file of the kernel's own has a position that others share, or a reader to wait for.
const danbi_block_form *io_write_block_form(const kernel *k)
{
    static const danbi_block_form form = DANBI_BLOCK_FORM(open_for_blocks, write_block);
    const char *path = k->params.path;
    return *path == '\0' || strcmp(path, "/dev/null") == 0 || danbi_is_plain_file(path) ? &form : NULL;
}
