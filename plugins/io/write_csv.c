// io.write_csv: a header, and rows of numbers.
#include "io_write_csv.gen.h"

typedef io_write_csv_kernel kernel;
typedef io_write_csv_in_item item;

#include "../common/text/text_cells.h"
#include "rows_output.h"
#include "state.h"

static danbi_status open_rows(const kernel *k, io_rows *self)
{
    *self = (io_rows){.columns = io_row_length(k),
                      .separator = io_character_named(k->params.separator),
                      .mark = *k->params.decimal};
    const danbi_status status = io_open_text_output(k, &self->output);
    if (status != DANBI_OK)
        return status;
    if (self->separator == self->mark)
        return danbi_fail(k, "decimal commas need another separator, such as \";\"");
    io_cells names = {0};
    bool has_memory = io_split(&names, k->params.header, ',');
    for (size_t i = 0; i < names.count && has_memory; ++i)
        has_memory = io_add_text_cell(&self->output.text, io_cell(&names, i), strlen(io_cell(&names, i))) &&
                     io_append(&self->output.text, i + 1 < names.count ? &self->separator : "\n", 1);
    const size_t channels = danbi_signal_of(k, in)->channels;
    if (k->params.columns == 0 && channels > 1 && names.count % channels != 0)
        danbi_warn(k, "`header` names %zu column%s, but the stream has %zu channels", names.count,
                   names.count == 1 ? "" : "s", channels);
    self->columns = names.count > 0 ? names.count : self->columns;
    io_free_cells(&names);
    return has_memory ? DANBI_OK : danbi_fail(k, "out of memory");
}

IO_DEFINE_HOOKS(io_write_csv, io_rows, open_rows, io_close_rows)
IO_DEFINE_DISCARDING_FORM(io_write_csv)

danbi_status io_write_csv_fire(const kernel *k)
{
    return io_write_rows(k, k->state);
}
