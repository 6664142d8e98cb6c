// io.write_numbers: rows of numbers with blanks between them.
#include "io_write_numbers.gen.h"

typedef io_write_numbers_kernel kernel;
typedef io_write_numbers_in_item item;

#include "rows_output.h"
#include "state.h"

static danbi_status open_rows(const kernel *k, io_rows *self)
{
    *self = (io_rows){.columns = io_row_length(k), .separator = ' ', .mark = '.'};
    return io_open_text_output(k, &self->output);
}

IO_DEFINE_HOOKS(io_write_numbers, io_rows, open_rows, io_close_rows)
IO_DEFINE_DISCARDING_FORM(io_write_numbers)

danbi_status io_write_numbers_fire(const kernel *k)
{
    return io_write_rows(k, k->state);
}
