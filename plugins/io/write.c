// io.write: writes straight from its queue.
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
        return IO_DISCARD(k->in);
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
