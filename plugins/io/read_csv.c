// io.read_csv: chooses the columns where the data starts, and then reads them from each row.
#include "io_read_csv.gen.h"

typedef io_read_csv_kernel kernel;
typedef io_read_csv_out_item whole_item;
typedef __typeof__(__real__(whole_item) 0) item;

#include "../common/text/column_names.h"
#include "describing.h"
#include "heading.h"
#include "state.h"

typedef struct reader {
    io_table table;
    io_heading heading;
    io_names names;       // from the parameter `columns`
    bool wants_names;     // and not only numbers of columns
    long long model_line; // down to which the columns that are left out must hold no number
    size_t data_rows;
    io_bytes left_out; // an array of size_t: the columns with text in the first row of data
    io_bytes chosen;   // an array of size_t
    size_t width;      // the most cells that a row may have
    size_t row_items;  // in the first row of data
} reader;

static danbi_status describe(const kernel *k, const reader *self)
{
    const double centre = k->params.centre_frequency;
    // One column says as little about frames as raw items do.
    danbi_signal signal = {.sample_rate = k->params.sample_rate,
                           .channels = self->row_items > 1 ? self->row_items : 0,
                           .has_centre = centre != 0,
                           .centre_frequency = centre};
    IO_OVERRIDE(k, self->table.text.stream.name, &signal, channels);
    return danbi_describe(k, out, &signal);
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    danbi_status status = io_open_table(k, &self->table);
    if (status == DANBI_OK && k->params.flat)
        status = describe(k, self);
    self->heading.is_of_table = true;
    if (!io_split(&self->names.wanted, k->params.columns, ','))
        return danbi_fail(k, "out of memory");
    for (size_t i = 0; i < self->names.wanted.count; ++i)
        self->wants_names = self->wants_names || io_column_number(io_cell(&self->names.wanted, i)) == 0;
    return status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    io_free_names(&self->names);
    io_free_heading(&self->heading);
    free(self->chosen.data);
    free(self->left_out.data);
    return io_close_table(k, &self->table);
}

IO_DEFINE_DESCRIBING_HOOKS(io_read_csv, reader, open_reader, close_reader)

static char find_wanted_names(const kernel *k, reader *self, const char *row)
{
    const char given[] = {io_character_named(k->params.separator), '\0'};
    return io_find_wanted_names(&self->names, row, self->table.line, *given ? given : "\t;|, ");
}

// Rows above the first one that has the wanted names are passed over, whatever they hold. A comment may have
// them too, as NumPy writes a header, until a row that is none does.
static danbi_status io_take_row(const kernel *k, const char *row)
{
    reader *self = k->state;
    io_heading *heading = &self->heading;
    const bool is_comment = io_starts_with_hash(row);
    const bool seeks_names = self->wants_names && !heading->has_ended && heading->model == 0 &&
                             (!heading->is_named || io_held(heading, 0)->kind == io_comment_row);
    const char separator = seeks_names ? find_wanted_names(k, self, row) : '\0';
    if (!separator)
        return seeks_names && !heading->is_named ? DANBI_OK : io_sort_row(k, &self->table, heading, row);
    io_drop_held(heading);
    heading->is_named = true;
    heading->separator = is_comment || self->names.header.all == 1 ? '\0' : separator;
    return io_hold_row(k, &self->table, heading, row, is_comment ? io_comment_row : io_text_row);
}

static void warn_of_units(const kernel *k, const io_table *table, const io_held_row *row)
{
    danbi_warn(
        k, "%s, line %lld: \"%s\" is taken for units and passed over; if that is right, start it with \"# \"",
        table->text.stream.name, row->line, IO_QUOTE(row->text));
}

// A setting may name a channel too, so the header is the last row above the data that has the names.
static danbi_status take_named_header(const kernel *k, reader *self, size_t start)
{
    io_table *table = &self->table;
    const bool is_comment = io_held(&self->heading, 0)->kind == io_comment_row;
    const io_held_row *row = io_held(&self->heading, start), *units = NULL;
    char separator = '\0';
    while (!separator) {
        if (row == io_held(&self->heading, 0))
            return danbi_fail(k, "out of memory"); // the first row had the names when it was held
        const bool is_passed = (--row)->kind != io_comment_row;
        separator = is_passed || is_comment ? find_wanted_names(k, self, row->text) : '\0';
        units = !separator && is_passed && !io_starts_with_hash(row->text) ? row : units;
    }
    if (units)
        warn_of_units(k, table, units);
    if (!is_comment && self->names.header.all > 1)
        table->separator = separator;
    const char *first = io_held(&self->heading, start)->text;
    if (io_settle_separator(k, table, first, io_after_hash(row->text)) != DANBI_OK)
        return DANBI_FAILED;
    if (is_comment && io_split(&table->cells, first, table->separator) && table->cells.count > 0 &&
        table->cells.count != self->names.header.count && table->cells.all != self->names.header.all)
        return IO_FAIL_IN_ROW(k, table,
                              "only the comment on line %lld names the columns \"%s\", and its cells do not "
                              "match this row; set `columns` to numbers",
                              row->line, k->params.columns);
    return DANBI_OK;
}

static danbi_status take_header_above(const kernel *k, reader *self, size_t start, const char *above)
{
    io_table *table = &self->table;
    const char *first = io_held(&self->heading, start)->text;
    if (io_settle_separator(k, table, first, above) != DANBI_OK)
        return DANBI_FAILED;
    const io_held_row *units = io_row_above(&self->heading, start);
    const io_held_row *names =
        units ? io_row_above(&self->heading, units - io_held(&self->heading, 0)) : NULL;
    if (!io_split(&self->names.header, above ? above : "", table->separator) ||
        !io_split(&table->cells, names ? names->text : "", table->separator))
        return danbi_fail(k, "out of memory");
    // Under a full header, a row of text that starts with a gap could be data as well.
    if (names && !*io_cell(&self->names.header, 0) &&
        io_count_text(&table->cells) == self->names.header.all && table->cells.all == self->names.header.all)
        warn_of_units(k, table, units);
    if (!io_split(&table->cells, first, table->separator))
        return danbi_fail(k, "out of memory");
    if (!above || self->names.header.count > table->cells.all)
        self->names.header.count = self->names.header.all = 0; // a title
    return DANBI_OK;
}

// Some oscilloscopes list their settings in three columns, beside the first rows of data.
static size_t count_columns_of_settings(reader *self)
{
    enum { columns = 3 };
    io_heading *heading = &self->heading;
    if (heading->model == 0 || !io_is_word(io_cell(&self->table.cells, 0)) ||
        *io_cell(&self->names.header, 2) ||
        !io_split(&heading->model_cells, io_held(heading, heading->model - 1)->text, self->table.separator))
        return 0;
    for (size_t i = 0; i < columns; ++i)
        if (*io_cell(&heading->model_cells, i))
            return 0;
    return columns;
}

// A cell of the header that holds a setting, such as "t0 = 0" or a number, has no column below it.
static bool is_no_column(const kernel *k, const reader *self, size_t column)
{
    const char *name = io_cell(&self->names.header, column);
    if (self->names.header.count == 0)
        return false;
    if (!k->params.index && io_is_unnamed(name) && (column == 0 || *name))
        return true;
    return !*io_cell(&self->table.cells, column) &&
           (!*name || strchr(name, '=') || (io_looks_like_number(name) && !io_is_whole_number(name)));
}

static danbi_status io_begin_data(const kernel *k, size_t start, const char *above)
{
    reader *self = k->state;
    io_table *table = &self->table;
    const io_heading *heading = &self->heading;
    if ((self->wants_names ? take_named_header(k, self, start) : take_header_above(k, self, start, above)) !=
        DANBI_OK)
        return DANBI_FAILED;
    if (!io_split(&table->cells, io_held(heading, start)->text, table->separator))
        return danbi_fail(k, "out of memory");
    if (heading->model > 0 && io_held(heading, heading->model - 1)->kind == io_data_row)
        self->model_line = io_held(heading, heading->model - 1)->line;
    const size_t count =
        self->names.header.count > table->cells.count ? self->names.header.count : table->cells.count;
    self->width = self->wants_names ? self->names.header.all : count;
    for (size_t i = 0; i < self->names.wanted.count; ++i) {
        const char *name = io_cell(&self->names.wanted, i);
        const size_t column =
            (self->wants_names ? io_find_column(&self->names.header, name) : io_column_number(name)) - 1;
        if (column >= count)
            return IO_FAIL_IN_ROW(k, table, "there is no column %zu, but only %zu", column + 1, count);
        if (!io_append(&self->chosen, &column, sizeof column))
            return danbi_fail(k, "out of memory");
    }
    for (size_t column = count_columns_of_settings(self); column < count && self->names.wanted.count == 0;
         ++column) {
        const char *cell = io_cell(&table->cells, column);
        if (is_no_column(k, self, column))
            continue;
        if (io_is_text(cell))
            danbi_warn(k,
                       "%s: column %zu is left out, since \"%s\" is no number; `columns` chooses the columns",
                       table->text.stream.name, column + 1, IO_QUOTE(cell));
        if (!io_append(io_is_text(cell) ? &self->left_out : &self->chosen, &column, sizeof column))
            return danbi_fail(k, "out of memory");
    }
    return self->chosen.size > 0
               ? DANBI_OK
               : IO_FAIL_IN_ROW(k, table,
                                "no column holds numbers; `skip` and `separator` say how to read it");
}

// One slip in the first row must not cost a whole column.
static danbi_status check_left_out(const kernel *k, const reader *self)
{
    const size_t *columns = (const size_t *)self->left_out.data;
    for (size_t i = 0; i < self->left_out.size / sizeof *columns; ++i) {
        const char *cell = io_cell(&self->table.cells, columns[i]);
        if (io_looks_like_number(cell))
            return IO_FAIL_IN_ROW(k, &self->table,
                                  "column %zu has the number %s here, but text in the row above; correct "
                                  "that, or set `columns` or `skip`",
                                  columns[i] + 1, IO_QUOTE(cell));
    }
    return DANBI_OK;
}

// Only rows that mix real and complex cells can differ in their number of items.
static danbi_status count_row(const kernel *k, reader *self, size_t items)
{
    if (self->data_rows == 1) {
        self->row_items = items;
        return describe(k, self);
    }
    return items == self->row_items
               ? DANBI_OK
               : IO_FAIL_IN_ROW(k, &self->table,
                                "the row gives %zu items, and the first gave %zu; `flat = true` allows that",
                                items, self->row_items);
}

static danbi_status io_take_data(const kernel *k, const char *row)
{
    reader *self = k->state;
    io_table *table = &self->table;
    if (!io_split(&table->cells, row, table->separator))
        return danbi_fail(k, "out of memory");
    if ((++self->data_rows == 2 || table->line == self->model_line) && check_left_out(k, self) != DANBI_OK)
        return DANBI_FAILED;
    if (table->cells.count > self->width)
        return IO_FAIL_IN_ROW(k, table,
                              "the row has %zu cells, which is more than the rows above; quote a cell that "
                              "holds the separator, or set `separator`",
                              table->cells.count);
    if (strcasecmp(io_cell(&table->cells, 0), "total") == 0)
        danbi_warn(k, "%s, line %lld: a row of totals is read like any other", table->text.stream.name,
                   table->line);

    const size_t *chosen = (const size_t *)self->chosen.data, count = self->chosen.size / sizeof *chosen;
    const size_t before = table->items.size;
    danbi_status status = DANBI_OK;
    for (size_t i = 0; i < count && status == DANBI_OK; ++i)
        status =
            chosen[i] < table->cells.all
                ? io_add_cell(k, table, io_cell(&table->cells, chosen[i]), count)
                : IO_FAIL_IN_ROW(k, table,
                                 "the row ends before column %zu; complete it, or start the line with \"# \"",
                                 chosen[i] + 1);
    return status == DANBI_OK && !k->params.flat
               ? count_row(k, self, (table->items.size - before) / sizeof(whole_item))
               : status;
}

danbi_status io_read_csv_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    io_table *table = &self->table;
    const danbi_status status = io_read_table(k, table, &self->heading);
    if (status != DANBI_DONE || !table->text.decoder.has_ended || !self->wants_names ||
        self->heading.is_named)
        return status;
    if (self->names.nearest_line > 0)
        return danbi_fail(
            k, "%s has no header that names the columns \"%s\"; the nearest is line %lld, \"%s\"",
            table->text.stream.name, k->params.columns, self->names.nearest_line, self->names.nearest);
    return table->lines > 0 ? danbi_fail(k, "%s has no header that names the columns \"%s\"",
                                         table->text.stream.name, k->params.columns)
                            : DANBI_DONE;
}
