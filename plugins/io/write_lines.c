// io.write_lines: one firing writes all the pieces whose sizes have arrived.
#include "io_write_lines.gen.h"

typedef io_write_lines_kernel kernel;

#include "state.h"
#include "text_output.h"

IO_DEFINE_HOOKS(io_write_lines, io_text_output, io_open_text_output, io_close_text_output)

static danbi_status add_line(const kernel *k, io_text_output *self, size_t size)
{
    for (size_t count = 0; size > 0; size -= count) {
        const uint8_t *bytes = danbi_reserve_pop_available(k->in, size, &count);
        if (!bytes)
            return DANBI_DONE;
        if (self && !io_append(&self->text, bytes, count))
            return io_fail_to_write(k, &self->file, ENOMEM);
        danbi_commit_pop(k->in);
    }
    return !self || io_append(&self->text, "\n", 1) ? DANBI_OK : io_fail_to_write(k, &self->file, ENOMEM);
}

danbi_status io_write_lines_fire(const kernel *k)
{
    io_text_output *self = k->state;
    danbi_status status = self ? io_start_output(k, &self->file) : DANBI_OK;
    if (status != DANBI_OK)
        return status;
    size_t count;
    const uint32_t *sizes = danbi_reserve_pop_available(k->in_sizes, 1024, &count);
    if (!sizes)
        return DANBI_DONE;
    for (size_t i = 0; i < count && status == DANBI_OK; ++i)
        status = add_line(k, self, sizes[i]);
    danbi_commit_pop(k->in_sizes);
    const danbi_status written = self && status != DANBI_FAILED ? io_flush(k, self) : DANBI_OK;
    return written == DANBI_OK ? status : written;
}
