// io.read_numbers: every number below the heading.
#include "io_read_numbers.gen.h"

typedef io_read_numbers_kernel kernel;
typedef io_read_numbers_out_item whole_item;
typedef __typeof__(__real__(whole_item) 0) item;

#include "heading.h"
#include "state.h"

typedef struct reader {
    io_table table;
    io_heading heading;
    const char *header; // which the heading holds, or NULL
} reader;

static danbi_status open_reader(const kernel *k, reader *self)
{
    return io_open_table(k, &self->table);
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    io_free_heading(&self->heading);
    return io_close_table(k, &self->table);
}

IO_DEFINE_HOOKS(io_read_numbers, reader, open_reader, close_reader)

static danbi_status io_begin_data(const kernel *k, size_t start, const char *above)
{
    (void)start;
    ((reader *)k->state)->header = above;
    return DANBI_OK;
}

static danbi_status io_take_data(const kernel *k, const char *row)
{
    reader *self = k->state;
    io_table *table = &self->table;
    if (!io_split_anyhow(table, row))
        return danbi_fail(k, "out of memory");
    // Rows may differ in length, so the first with several cells decides.
    if (!table->separator && table->cells.all > 1) {
        if (io_settle_separator(k, table, row, self->header) != DANBI_OK)
            return DANBI_FAILED;
        io_split(&table->cells, row, table->separator);
    }
    danbi_status status = DANBI_OK;
    for (size_t i = 0; i < table->cells.count && status == DANBI_OK; ++i)
        status = io_add_cell(k, table, io_cell(&table->cells, i), table->cells.count);
    return status;
}

static danbi_status io_take_row(const kernel *k, const char *row)
{
    reader *self = k->state;
    return io_sort_row(k, &self->table, &self->heading, row);
}

danbi_status io_read_numbers_fire(const kernel *k)
{
    reader *self = k->state;
    return self ? io_read_table(k, &self->table, &self->heading) : DANBI_DONE;
}
