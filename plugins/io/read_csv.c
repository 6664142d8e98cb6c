// io.read_csv: finds where the data starts, chooses the columns, and then reads them from each row.
#include "io_read_csv.gen.h"

typedef io_read_csv_kernel kernel;
typedef io_read_csv_out_item item;

#include "state.h"
#include "table.h"

typedef struct reader {
    io_table table;
    io_cells wanted;   // from the parameter `columns`
    bool wants_names;  // and not only numbers of columns
    io_bytes above;    // the last row of the title and the header
    io_bytes doubtful; // a row with a number, which is a title if the next row has none
    long long doubtful_line;
    io_cells header;
    char nearest[io_longest_quote + 8]; // the row that is most like the wanted header
    long long nearest_line;
    size_t nearest_score;
    bool has_passed_units;
    size_t data_rows;
    io_bytes left_out; // an array of size_t: the columns with text in the first row of data
    io_bytes chosen;   // an array of size_t; empty until the data starts
    size_t width;      // the most cells that a row may have
} reader;

// From 1. 0 if it is a name.
static size_t column_number(const char *wanted)
{
    return *io_after_digits(wanted) == '\0' ? strtoul(wanted, NULL, 10) : 0;
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_table(k, &self->table);
    if (!io_split(&self->wanted, k->params.columns, ','))
        return danbi_fail(k, "out of memory");
    for (size_t i = 0; i < self->wanted.count; ++i)
        self->wants_names = self->wants_names || column_number(io_cell(&self->wanted, i)) == 0;
    return status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    io_free_cells(&self->wanted);
    io_free_cells(&self->header);
    free(self->above.data);
    free(self->doubtful.data);
    free(self->chosen.data);
    free(self->left_out.data);
    return io_close_table(k, &self->table);
}

IO_DEFINE_HOOKS(io_read_csv, reader, open_reader, close_reader)

static danbi_status keep(const kernel *k, io_bytes *copy, const char *row)
{
    copy->size = 0;
    return io_append(copy, row, strlen(row)) ? DANBI_OK : danbi_fail(k, "out of memory");
}

// From 1, or 0. An exact match goes first. io.write_csv puts an apostrophe before a name like a formula.
static size_t find_column(const io_cells *header, const char *name)
{
    for (size_t i = 0; i < header->count; ++i)
        if (strcmp(io_cell(header, i), name) == 0)
            return i + 1;
    for (size_t i = 0; i < header->count; ++i) {
        const char *cell = io_cell(header, i);
        if (io_are_alike(cell + (*cell == '\'' && *name != '\''), name))
            return i + 1;
    }
    return column_number(name);
}

static bool is_wanted_header(reader *self, const char *row, char separator)
{
    if (!io_split(&self->header, row, separator))
        return false;
    size_t found = 0;
    for (size_t i = 0; i < self->wanted.count; ++i)
        found += find_column(&self->header, io_cell(&self->wanted, i)) > 0;
    const size_t score = 1 + 1024 * found + (separator == ' ' ? 0 : smaller(self->header.count, 1000));
    if (score > self->nearest_score) {
        io_quote(self->nearest, row);
        self->nearest_line = self->table.line;
        self->nearest_score = score;
    }
    return found == self->wanted.count;
}

static void warn_of_units(const kernel *k, const io_table *table, const char *row)
{
    danbi_warn(k,
               "%s, line %lld: \"%s\" is taken for units and passed over; if that is right, start it with #",
               table->text.stream.name, table->line, IO_QUOTE(row));
}

// Right under the header: a row with no number, and with text where a number is due.
static bool holds_units(reader *self, const char *row)
{
    io_table *table = &self->table;
    if (self->has_passed_units || self->chosen.size > 0 || !io_split_anyhow(table, row) ||
        io_count_numbers(&table->cells) > 0)
        return false;
    for (size_t i = 0; i < self->wanted.count && !self->has_passed_units; ++i)
        self->has_passed_units =
            !io_is_missing(io_cell(&table->cells, find_column(&self->header, io_cell(&self->wanted, i)) - 1));
    return self->has_passed_units;
}

static danbi_status choose_columns(const kernel *k, reader *self)
{
    const io_table *table = &self->table;
    const size_t count = self->header.count > table->cells.count ? self->header.count : table->cells.count;
    self->width = count;
    for (size_t i = 0; i < (self->wanted.count > 0 ? self->wanted.count : count); ++i) {
        const size_t column =
            self->wanted.count > 0 ? find_column(&self->header, io_cell(&self->wanted, i)) - 1 : i;
        const char *cell = io_cell(&table->cells, column), *name = io_cell(&self->header, column);
        if (column >= count)
            return IO_FAIL_IN_ROW(k, table, "there is no column %zu, but only %zu", column + 1, count);
        if (self->wanted.count == 0 && !*cell && !*name && self->header.count > 0)
            continue;
        const bool is_text = self->wanted.count == 0 && !io_is_missing(cell) && !io_looks_like_number(cell);
        if (is_text)
            danbi_warn(k,
                       "%s: column %zu is left out, since \"%s\" is no number; `columns` chooses the columns",
                       table->text.stream.name, column + 1, IO_QUOTE(cell));
        if (!io_append(is_text ? &self->left_out : &self->chosen, &column, sizeof column))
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
                                  "that, or set `columns`",
                                  columns[i] + 1, IO_QUOTE(cell));
    }
    return DANBI_OK;
}

static danbi_status take_data(const kernel *k, reader *self, const char *row)
{
    io_table *table = &self->table;
    const bool is_first = self->chosen.size == 0;
    if (is_first && io_settle_separator(k, table, row, self->above.data) != DANBI_OK)
        return DANBI_FAILED;
    if (!io_split(&table->cells, row, table->separator) ||
        (is_first && self->above.data && !self->wants_names &&
         !io_split(&self->header, self->above.data, table->separator)))
        return danbi_fail(k, "out of memory");
    if (is_first && !self->wants_names && self->header.count > table->cells.all)
        self->header.count = self->header.all = 0; // a title
    danbi_status status = is_first ? choose_columns(k, self) : DANBI_OK;
    if (++self->data_rows == 2)
        status = check_left_out(k, self);
    if (status == DANBI_OK && table->cells.count > (self->wants_names ? self->header.all : self->width))
        return IO_FAIL_IN_ROW(k, table,
                              "the row has %zu cells, which is more than the rows above; quote a cell that "
                              "holds the separator, or set `separator`",
                              table->cells.count);

    if (strcasecmp(io_cell(&table->cells, 0), "total") == 0)
        danbi_warn(k, "%s, line %lld: a row of totals is read like any other", table->text.stream.name,
                   table->line);

    const size_t *chosen = (const size_t *)self->chosen.data;
    for (size_t i = 0; i < self->chosen.size / sizeof *chosen && status == DANBI_OK; ++i)
        status = chosen[i] < table->cells.all
                     ? io_add_number(k, table, io_cell(&table->cells, chosen[i]))
                     : IO_FAIL_IN_ROW(k, table,
                                      "the row ends before column %zu; complete it, or start the line with #",
                                      chosen[i] + 1);
    return status;
}

static danbi_status take_doubtful(const kernel *k, reader *self)
{
    const long long line = self->table.line;
    self->table.line = self->doubtful_line;
    const danbi_status status = self->doubtful_line > 0 ? take_data(k, self, self->doubtful.data) : DANBI_OK;
    self->table.line = line;
    self->doubtful_line = 0;
    return status;
}

static danbi_status seek_named_header(const kernel *k, reader *self, const char *row)
{
    const char given[] = {self->table.separator, '\0'};
    for (const char *separator = *given ? given : "\t;|, "; *separator; ++separator) {
        if (is_wanted_header(self, row, *separator)) {
            self->table.separator = self->header.all > 1 ? *separator : *given;
            return keep(k, &self->above, row);
        }
    }
    return DANBI_OK;
}

static size_t count_missing(const io_cells *cells)
{
    size_t missing = 0;
    for (size_t i = 0; i < cells->all; ++i)
        missing += io_is_missing(io_cell(cells, i));
    return missing;
}

// A row without a number is still data if all its cells are missing, or if some are and it has the shape of
// the full row before it. That settles the separator. One that starts with a gap and goes on with text holds
// units.
static bool is_data_with_gaps(const kernel *k, reader *self, const char *row)
{
    io_table *table = &self->table;
    const char *before = self->doubtful_line > 0 ? self->doubtful.data : self->above.data;
    const char given[] = {table->separator, '\0'};
    for (const char *separator = *given ? given : "\t;|,"; *separator; ++separator) {
        const bool is_full =
            before && io_split(&table->cells, before, *separator) && count_missing(&table->cells) == 0;
        const size_t width = table->cells.all;
        const size_t missing = io_split(&table->cells, row, *separator) ? count_missing(&table->cells) : 0;
        if (missing > 0 && (missing == table->cells.all || (is_full && width == table->cells.all))) {
            if (missing < table->cells.all && self->doubtful_line == 0 &&
                io_is_missing(io_cell(&table->cells, 0))) {
                warn_of_units(k, table, row);
                return false;
            }
            table->separator = table->cells.all > 1 ? *separator : *given;
            return true;
        }
    }
    return false;
}

static danbi_status take_heading(const kernel *k, reader *self, const char *row)
{
    io_table *table = &self->table;
    // A title may name a year, but it does not follow a header or start with a number.
    if (self->doubtful_line > 0 && io_split_anyhow(table, self->doubtful.data) &&
        (self->above.data || io_looks_like_number(io_cell(&table->cells, 0))))
        danbi_warn(k,
                   "%s, line %lld: \"%s\" is taken for a title, since line %lld has no number; `skip` and "
                   "`columns` say where the data starts",
                   table->text.stream.name, self->doubtful_line, IO_QUOTE(self->doubtful.data), table->line);
    self->doubtful_line = 0;
    return keep(k, &self->above, row);
}

static danbi_status io_take_row(const kernel *k, const char *row)
{
    reader *self = k->state;
    io_table *table = &self->table;
    if (self->wants_names && !self->above.data)
        return seek_named_header(k, self, row);
    if (self->wants_names && holds_units(self, row)) {
        warn_of_units(k, table, row);
        return DANBI_OK;
    }
    if (self->wants_names || self->chosen.size > 0)
        return take_data(k, self, row);
    if (!io_split_anyhow(table, row))
        return danbi_fail(k, "out of memory");
    const size_t numbers = io_count_numbers(&table->cells);
    if (numbers == 0 && !is_data_with_gaps(k, self, row))
        return take_heading(k, self, row);
    if (numbers > 0 && self->doubtful_line == 0 && (numbers == 1 || numbers < table->cells.count)) {
        self->doubtful_line = table->line;
        return keep(k, &self->doubtful, row);
    }
    return take_doubtful(k, self) == DANBI_OK ? take_data(k, self, row) : DANBI_FAILED;
}

danbi_status io_read_csv_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    io_table *table = &self->table;
    const danbi_status status = io_read_rows(k, table);
    if (status != DANBI_DONE || !table->text.has_ended || self->chosen.size > 0)
        return status;
    if (self->wants_names && !self->above.data && self->nearest_line > 0)
        return danbi_fail(k,
                          "%s has no header that names the columns \"%s\"; the nearest is line %lld, \"%s\"",
                          table->text.stream.name, k->params.columns, self->nearest_line, self->nearest);
    if (self->wants_names && !self->above.data && table->lines > 0)
        return danbi_fail(k, "%s has no header that names the columns \"%s\"", table->text.stream.name,
                          k->params.columns);
    if (!self->wants_names && self->above.data && self->doubtful_line == 0)
        danbi_warn(k, "%s has no row with a number", table->text.stream.name);
    locale_t earlier = io_enter_c_locale();
    const danbi_status last = take_doubtful(k, self);
    io_leave_c_locale(earlier);
    if (last != DANBI_OK)
        return last;
    io_warn_of_doubtful_mark(k, table);
    io_push_items(k, table);
    return DANBI_DONE;
}
