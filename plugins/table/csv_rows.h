// Turns a row of CSV into a record. Plain rows are cut where they lie, and all others by io_split.
#pragma once

#include "../common/text/comments.h"
#include "../common/text/text_cells.h"
#include "bytes_at_once.h"
#include "values.h"

// Finds the separators, quotes and line ends of a text in turn.
typedef struct table_scan {
    const char *block;
    uint64_t marks; // that are left in its 64 bytes
    unsigned char separator;
} table_scan;

static inline void table_scan_from(table_scan *scan, const char *block)
{
    scan->block = block;
    scan->marks = 0;
    for (int i = 0; i < 64; i += table_at_once) {
        const table_vector bytes = table_load(block + i);
        scan->marks |=
            table_bits_of((table_matches)((bytes == scan->separator) | (bytes == '"') | (bytes == '\n')))
            << i;
    }
}

static inline const char *table_next_mark(table_scan *scan)
{
    while (!scan->marks)
        table_scan_from(scan, scan->block + 64);
    const char *mark = scan->block + __builtin_ctzll(scan->marks);
    scan->marks &= scan->marks - 1;
    return mark;
}

// Cuts a row of one line that has all its cells, and quotes only around whole ones. Gives its end, or NULL
// for any other row.
static inline const char *table_cut_plain_row(const char *start, char separator, table_span *cells,
                                              size_t count)
{
    table_scan *scan = &(table_scan){.separator = separator};
    table_scan_from(scan, start);
    for (size_t i = 0; i < count; ++i) {
        const char *end = table_next_mark(scan);
        cells[i] = (table_span){start, end - start};
        if (*end == '"') {
            if (end != start)
                return NULL;
            do
                end = table_next_mark(scan);
            while (*end != '"' && *end != '\n');
            cells[i] = (table_span){start + 1, end - start - 1};
            if (*end == '\n' || table_next_mark(scan) != end + 1 || end[1] == '"')
                return NULL;
            ++end;
        }
        if (*end == '\n')
            return i + 1 == count ? end : NULL;
        start = end + 1;
    }
    return NULL;
}

// Whether a row may be blank or a comment, or one of its wanted cells may have to be trimmed.
static inline bool table_needs_care(const table_layout *layout, const char *row, const table_span *cells)
{
    bool needs_care =
        *row != '"' && (*row <= ',' || *row == ';' || *row == '|') && (unsigned char)*row < 0x80;
    for (size_t i = 0; i < field_count; ++i) {
        const table_span cell = cells[layout->columns[i]];
        needs_care |= cell.size > 0 &&
                      (io_may_be_in_blank(cell.start[0]) || io_may_be_in_blank(cell.start[cell.size - 1]));
    }
    return needs_care;
}

static inline bool table_set_fields(table_batch *self, const table_span *cells, void *record)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < field_count; ++i) {
        table_span cell = cells[self->layout.columns[i]];
        // A writer has put this apostrophe there, to keep a spreadsheet from running the text.
        if (cell.size > 1 && *cell.start == '\'' && io_starts_like_formula(cell.start, cell.size))
            cell = (table_span){cell.start + 1, cell.size - 1};
        if (!table_set_field(self, &fields[i], record, cell))
            return false;
    }
    return true;
}

// A web server's log has blanks between its cells, brackets around its time, and \" for a quote.
static inline void table_requote_log_line(char *line)
{
    bool is_quoted = false;
    for (char *at = line; *at; ++at) {
        char *closer = !is_quoted && *at == '[' && (at == line || at[-1] == ' ') ? strpbrk(at, "]\"") : NULL;
        if (closer && *closer == ']' && (closer[1] == ' ' || !closer[1]))
            *at = *closer = '"';
        if (is_quoted && *at == '\\' && (at[1] == '"' || at[1] == '\\')) {
            *at = at[1];
            ++at;
        } else if (*at == '"') {
            is_quoted = !is_quoted;
        }
    }
}

// Copies the text from `start` to the line end at `end` into `row`, and cuts it into `cells`. False if there
// is no memory.
static inline bool table_split(io_cells *cells, io_bytes *row, const char *start, const char *end,
                               char separator)
{
    end -= end > start && end[-1] == '\r';
    while (separator == ' ' && end > start && (end[-1] == ' ' || end[-1] == '\t'))
        --end;
    row->size = 0;
    if (!io_append(row, start, end - start))
        return false;
    if (separator == ' ')
        table_requote_log_line(row->data);
    return io_split(cells, row->data, separator);
}

// A quote that is still open after so many bytes of its row is a stray one.
enum { table_longest_quoted_row = 16 << 20 };

// Whether a quoted cell may hold a line end.
static inline bool table_has_long_cells(const table_layout *layout)
{
    return !layout->is_json && layout->separator != ' ';
}

// Splits the row at the batch's place, and gives its end, or NULL if there is no memory.
static inline const char *table_split_any_row(table_batch *self, long long *lines)
{
    const char separator = self->layout.separator, *const row = self->place.row;
    const char *const last = self->text.data + self->text.size - 1, *const first_end = rawmemchr(row, '\n');
    const char *end = first_end;
    const bool may_go_on = table_has_long_cells(&self->layout) && row >= self->place.single_lines_end;
    bool is_open = false;
    for (const char *line = row; may_go_on && end < last; ++*lines) {
        is_open = io_ends_in_quotes(line, end - line, is_open, separator);
        if (!is_open || end + 1 - row >= table_longest_quoted_row)
            break;
        line = end + 1;
        end = rawmemchr(line, '\n');
    }
    if (!table_split(&self->cells, &self->row, row, end, separator))
        return NULL;
    if (end == first_end || !self->cells.has_loose_quote)
        return end;
    // A row that was cut off inside its quotes must not cost the rows below it.
    self->place.single_lines_end = end;
    *lines = 1;
    return table_split(&self->cells, &self->row, row, first_end, separator) ? first_end : NULL;
}

static inline bool table_set_split_fields(table_batch *self, void *record)
{
    const io_cells *cells = &self->cells;
    const table_layout *layout = &self->layout;
    if (cells->has_loose_quote)
        return table_refuse(self, "a quote is not closed, or text follows it in its cell");
    if (cells->count > layout->most_cells)
        return table_refuse(
            self,
            "the row has %zu cells, and the table %zu; quote a cell that holds the separator, or "
            "set `separator`",
            cells->count, layout->most_cells);
    if (cells->all < layout->least_cells)
        return table_refuse(self, "the row \"%s\" has %zu of the table's %zu cells", IO_QUOTE(self->row.data),
                            cells->all, layout->least_cells);
    table_span *spans = (table_span *)self->spans.data;
    for (size_t i = 0; i < field_count; ++i)
        spans[layout->columns[i]] = table_span_of(io_cell(cells, layout->columns[i]));
    return table_set_fields(self, spans, record);
}

// A comment, or the header of a further file that was joined on, is passed over unless it is a valid row.
__attribute__((noinline)) static table_verdict table_take_any_row(table_batch *self, void *record,
                                                                  const char **end, long long *lines)
{
    *end = table_split_any_row(self, lines);
    if (!*end) {
        table_lack_memory(self);
        return table_is_malformed;
    }
    const char *row = self->row.data, *header = self->layout.header;
    if (io_is_blank_row(row))
        return table_is_no_row;
    if (table_set_split_fields(self, record))
        return table_is_record;
    const bool is_header = header && strcmp(io_after_blanks(row, '\t'), header) == 0;
    return is_header || io_is_marked_comment(row) ? table_is_no_row : table_is_malformed;
}

// Takes the row at the batch's place, and gives its end and how many lines it has.
static inline table_verdict table_take_csv_row(table_batch *self, void *record, const char **end,
                                               long long *lines)
{
    const table_layout *layout = &self->layout;
    const char *row = self->place.row;
    table_span *cells = (table_span *)self->spans.data;
    *end = layout->separator == ' ' ? NULL
                                    : table_cut_plain_row(row, layout->separator, cells, layout->most_cells);
    if (*end && !table_needs_care(layout, row, cells) && table_set_fields(self, cells, record))
        return table_is_record;
    memset(record, 0, sizeof(item));
    self->cut_in_row = 0;
    return table_take_any_row(self, record, end, lines);
}
