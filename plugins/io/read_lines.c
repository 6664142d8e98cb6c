// io.read_lines: each line is one piece.
#include "io_read_lines.gen.h"

typedef io_read_lines_kernel kernel;

#include "state.h"
#include "text.h"

IO_DEFINE_HOOKS(io_read_lines, io_text, io_open_text, io_close_text)

danbi_status io_read_lines_fire(const kernel *k)
{
    if (!k->state)
        return DANBI_DONE;
    size_t size;
    const char *line = io_take_line(k->state, &size);
    if (!line)
        return io_decode_more(k, k->state);
    return push_piece(k->out_sizes, k->out, line, size) ? DANBI_OK : DANBI_DONE;
}
