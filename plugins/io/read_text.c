// io.read_text: passes on whatever has been decoded, whole lines or not.
#include "io_read_text.gen.h"

typedef io_read_text_kernel kernel;

#include "state.h"
#include "text.h"

IO_DEFINE_HOOKS(io_read_text, io_text, io_open_text, io_close_text)

danbi_status io_read_text_fire(const kernel *k)
{
    io_text *self = k->state;
    if (!self)
        return DANBI_DONE;
    const uint64_t size = self->decoder.has_begun ? 0 : io_bytes_left(&self->stream);
    const danbi_status status = io_decode_more(k, self);
    if (status != DANBI_OK)
        return status;
    if (size > 0) // about right, which is enough for a percentage
        danbi_expect_items(k->out, size / ucnv_getMinCharSize(self->decoder.from));
    self->taken = self->decoder.decoded.size;
    return PUSH_ALL(k->out, (const uint8_t *)self->decoder.decoded.data, self->taken) ? DANBI_OK : DANBI_DONE;
}
