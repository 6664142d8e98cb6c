// io.read_numbers: every number below the first row that holds nothing else.
#include "io_read_numbers.gen.h"

typedef io_read_numbers_kernel kernel;
typedef io_read_numbers_out_item item;

#include "state.h"
#include "table.h"

typedef struct reader {
    io_table table;
    io_bytes above; // the last row of the title and the header
    bool has_started;
} reader;

static danbi_status open_reader(const kernel *k, reader *self)
{
    return io_open_table(k, &self->table);
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    free(self->above.data);
    return io_close_table(k, &self->table);
}

IO_DEFINE_HOOKS(io_read_numbers, reader, open_reader, close_reader)

static bool holds_only_numbers(const io_cells *cells)
{
    size_t missing = 0;
    for (size_t i = 0; i < cells->count; ++i)
        missing += io_is_missing(io_cell(cells, i));
    return io_count_numbers(cells) + missing == cells->count;
}

static danbi_status take_heading(const kernel *k, reader *self, const char *row)
{
    const io_table *table = &self->table;
    if (2 * io_count_numbers(&table->cells) >= table->cells.count)
        danbi_warn(k, "%s, line %lld: \"%s\" is taken for a heading, since it holds more than numbers",
                   table->text.stream.name, table->line, IO_QUOTE(row));
    self->above.size = 0;
    return io_append(&self->above, row, strlen(row)) ? DANBI_OK : danbi_fail(k, "out of memory");
}

static danbi_status io_take_row(const kernel *k, const char *row)
{
    reader *self = k->state;
    io_table *table = &self->table;
    if (!io_split_anyhow(table, row))
        return danbi_fail(k, "out of memory");
    if (!self->has_started && !holds_only_numbers(&table->cells))
        return take_heading(k, self, row);
    self->has_started = true;
    // Rows may differ in length, so the first with several cells decides.
    if (!table->separator && table->cells.all > 1) {
        if (io_settle_separator(k, table, row, self->above.data) != DANBI_OK)
            return DANBI_FAILED;
        io_split(&table->cells, row, table->separator);
    }
    danbi_status status = DANBI_OK;
    for (size_t i = 0; i < table->cells.count && status == DANBI_OK; ++i)
        status = io_add_number(k, table, io_cell(&table->cells, i));
    return status;
}

danbi_status io_read_numbers_fire(const kernel *k)
{
    reader *self = k->state;
    const danbi_status status = self ? io_read_rows(k, &self->table) : DANBI_DONE;
    if (status == DANBI_DONE && self && self->above.data && !self->has_started)
        danbi_warn(k, "%s has no row that holds only numbers", self->table.text.stream.name);
    return status;
}
