// The part of table.parse that one firing at a time does: it decodes the bytes, finds the format and the
// header at their top, and cuts the rest into batches of whole rows.
#pragma once

#include "../common/text/column_names.h"
#include "../common/text/decoder.h"
#include "csv_rows.h"
#include "json_rows.h"

enum { table_longest_heading = 1000 }; // rows

typedef struct table_source {
    io_decoder decoder;
    size_t taken;    // bytes of the decoded text that the heading has used
    long long lines; // that lie before the text that is left

    io_names names; // There is a wanted one for each field.
    bool wants_names;
    io_bytes row, above; // the heading's present row, which may span lines, and the one before it
    long long row_line, first_line, passed_rows;

    table_layout found;
    const table_layout *layout; // NULL until the heading has ended, and then `found`

    char members[field_count][table_longest_member]; // as JSON spells them, or empty until a line has
    size_t member_count;                             // that are not empty
    long long sought_lines;                          // since the first that had any

    size_t scanned;          // bytes of whole lines that end no row
    long long scanned_lines; // before their end
    bool is_in_quotes;       // at their end
} table_source;

static inline danbi_status table_open_source(const kernel *k, table_source *self)
{
    const char *name = k->params.name;
    self->decoder.name = !*name ? "the input" : strcmp(name, "-") == 0 ? "standard input" : name;
    self->decoder.may_keep_returns = true;
    if (table_name_columns(k, fields, field_count, &self->names.wanted) != DANBI_OK)
        return DANBI_FAILED;
    for (size_t i = 0; i < field_count; ++i) {
        const char *wanted = io_cell(&self->names.wanted, i);
        self->wants_names |= k->params.header && io_column_number(wanted) == 0;
        self->found.members[i] = (table_span){wanted, strcspn(wanted, "|")};
        if (strlen(wanted) >= table_longest_member)
            return danbi_fail(k, "the name of the column for `%s` is too long", fields[i].name);
    }
    return io_use_encoding(k, &self->decoder, k->params.encoding);
}

static inline void table_close_source(const table_source *self)
{
    io_free_decoder(&self->decoder);
    io_free_names(&self->names);
    free(self->row.data);
    free(self->above.data);
}

#define TABLE_FAIL_IN_HEADING(k, self, format, ...)                                                          \
    danbi_fail(k, "%s, line %lld: " format, (self)->decoder.name, (self)->row_line __VA_OPT__(, ) __VA_ARGS__)

static inline danbi_status table_fail_without_header(const kernel *k, const table_source *self)
{
    char wanted[512] = "";
    for (size_t i = 0, size = 0; i < field_count && size < sizeof wanted; ++i)
        size += snprintf(wanted + size, sizeof wanted - size, "%s%s", i ? ", " : "",
                         io_cell(&self->names.wanted, i));
    return danbi_fail(k,
                      "%s has no header that names the columns \"%s\"; the nearest is line %lld, \"%s\". Set "
                      "`columns` to its names, or `header` to false",
                      self->decoder.name, wanted, self->names.nearest_line, self->names.nearest);
}

// The first row's cells are in `names.header`.
static inline danbi_status table_settle_columns(const kernel *k, table_source *self, char separator)
{
    const io_cells *first = &self->names.header;
    table_layout *layout = &self->found;
    *layout = (table_layout){.separator = separator, .least_cells = first->count, .most_cells = first->all};
    if (k->params.header)
        layout->header = io_after_blanks(io_after_hash(self->row.data), '\t');
    for (size_t i = 0; i < field_count; ++i) {
        const char *wanted = io_cell(&self->names.wanted, i);
        const size_t column = self->wants_names ? io_find_column(first, wanted) : io_column_number(wanted);
        layout->columns[i] = column ? column - 1 : i;
        if (layout->columns[i] >= first->all)
            return TABLE_FAIL_IN_HEADING(
                k, self, "there is no column %zu, but only %zu; `separator` says what parts them",
                layout->columns[i] + 1, first->all);
        if (layout->columns[i] >= layout->least_cells)
            layout->least_cells = layout->columns[i] + 1;
    }
    if (!*k->params.columns && !k->params.header && first->count > field_count)
        return TABLE_FAIL_IN_HEADING(
            k, self, "the row has %zu cells, and the record %d fields; set `columns` to numbers",
            first->count, (int)field_count);
    self->layout = layout;
    return DANBI_OK;
}

// Blanks are never guessed to be the separator, since a title has them too.
static inline const char *table_separators(const kernel *k, char given[static 2])
{
    *given = io_character_named(k->params.separator);
    return *given ? given : "\t;|,";
}

// Without names to go by, the separator is the first that parts the first row.
static inline danbi_status table_take_first_row(const kernel *k, table_source *self)
{
    io_cells *cells = &self->names.header;
    const char *row = self->row.data, *separator = table_separators(k, (char[2]){0});
    const bool is_whole = field_count == 1 && !*k->params.columns;
    for (;; ++separator) {
        if (!table_split(cells, &self->above, row, row + self->row.size, *separator))
            return danbi_fail(k, "out of memory");
        if (!separator[1] || is_whole || (cells->all > 1 && !cells->has_loose_quote))
            return table_settle_columns(k, self, *separator);
    }
}

// Rows above the first one that has the wanted names are passed over, whatever they hold.
static inline danbi_status table_seek_header(const kernel *k, table_source *self)
{
    const char *row = self->row.data;
    const char separator =
        io_find_wanted_names(&self->names, row, self->row_line, table_separators(k, (char[2]){0}));
    if (!separator) {
        self->above.size = 0;
        self->first_line = self->passed_rows++ ? self->first_line : self->row_line;
        if (self->passed_rows > table_longest_heading)
            return table_fail_without_header(k, self);
        return io_append(&self->above, row, self->row.size) ? DANBI_OK : danbi_fail(k, "out of memory");
    }
    if (table_settle_columns(k, self, separator) != DANBI_OK)
        return DANBI_FAILED;
    io_cells *cells = &self->names.header;
    if (self->passed_rows > 0 && !io_starts_with_hash(self->above.data) &&
        io_split(cells, self->above.data, separator) && cells->count > 1 &&
        cells->count == self->found.least_cells)
        danbi_warn(k,
                   "%s: what stands above the header on line %lld is passed over, though \"%s\" may be data",
                   self->decoder.name, self->row_line, IO_QUOTE(self->above.data));
    return DANBI_OK;
}

static inline danbi_status table_begin_json(const kernel *k, table_source *self)
{
    self->found.is_json = true;
    self->layout = &self->found;
    if (self->passed_rows == 0)
        return DANBI_OK;
    if (strcmp(k->params.malformed, "fail") == 0)
        return danbi_fail(k, "%s, line %lld: this is no JSON object, as those below it are",
                          self->decoder.name, self->first_line);
    danbi_warn(k, "%s, line %lld: %lld row%s left out above the first JSON object", self->decoder.name,
               self->first_line, self->passed_rows, self->passed_rows == 1 ? " is" : "s are");
    return DANBI_OK;
}

// Takes one line of the heading. It leaves the line where it is if the data starts with it.
static inline danbi_status table_take_heading_line(const kernel *k, table_source *self)
{
    const char *line = self->decoder.decoded.data + self->taken, *end = rawmemchr(line, '\n');
    const bool is_skipped = self->lines < k->params.skip, starts_row = !is_skipped && !self->is_in_quotes;
    if (starts_row) {
        const char *start = table_start_of_json(line),
                   *second = table_after_json_blanks(start + (*start == '['));
        const bool is_open = strcmp(k->params.format, "auto") == 0;
        self->row.size = 0;
        self->row_line = self->lines + 1;
        if (strcmp(k->params.format, "csv") != 0 && *start == '[' && (*second == '{' || *second == '\n'))
            return TABLE_FAIL_IN_HEADING(k, self,
                                         "this starts one JSON array, and JSON Lines has an object on each "
                                         "line; `jq -c '.[]'` converts it");
        if (is_open ? *start == '{' : strcmp(k->params.format, "jsonl") == 0)
            return table_begin_json(k, self);
    }
    self->taken += end + 1 - line;
    ++self->lines;
    if (is_skipped)
        return DANBI_OK;
    if (self->row.size > io_longest_line || !io_append(&self->row, line, end + 1 - line))
        return TABLE_FAIL_IN_HEADING(k, self, "the row is too long; a quote may be missing");
    char *row = self->row.data;
    const char separator = io_character_named(k->params.separator);
    const bool is_comment = io_is_marked_comment(row);
    self->is_in_quotes =
        !is_comment && separator != ' ' && io_ends_in_quotes(line, end - line, self->is_in_quotes, separator);
    if (self->is_in_quotes)
        return DANBI_OK;
    const size_t whole_size = self->row.size;
    self->row.size -= 1 + (end > line && end[-1] == '\r');
    row[self->row.size] = '\0';
    if (io_is_blank_row(row) || (!self->wants_names && (is_comment || strncmp(row, "sep=", 4) == 0)))
        return DANBI_OK;
    if (self->wants_names)
        return table_seek_header(k, self);
    if (!k->params.header) {
        self->taken -= whole_size;
        self->lines = self->row_line - 1;
    }
    return table_take_first_row(k, self);
}

// Takes each member's name from the first line that has it. The lines before have it by no name, so their
// records do not depend on where a batch ends.
static inline void table_find_members(table_source *self, const char *line, const char *end)
{
    io_cells *names = &self->names.header;
    table_json_line scan = {.wanted = self->found.members, .all_names = names};
    for (; line < end && self->member_count < field_count && self->sought_lines < table_longest_heading;
         line = (const char *)rawmemchr(line, '\n') + 1) {
        names->text.size = names->starts.size = names->count = names->all = 0;
        const bool is_object = table_take_json_line(&scan, table_start_of_json(line));
        for (size_t i = 0; i < field_count && is_object; ++i) {
            const size_t column =
                *self->members[i] ? 0 : io_find_column(names, io_cell(&self->names.wanted, i));
            if (column == 0 || column > names->count || !*io_cell(names, column - 1))
                continue;
            snprintf(self->members[i], sizeof self->members[i], "%s", io_cell(names, column - 1));
            self->found.members[i] = table_span_of(self->members[i]);
            ++self->member_count;
        }
        self->sought_lines += self->member_count > 0;
    }
}

// Gives how many bytes of the decoded text are whole rows, and counts their lines.
static inline size_t table_measure_rows(table_source *self)
{
    const io_bytes *text = &self->decoder.decoded;
    const long long all_lines = self->decoder.ended_lines;
    const char separator = self->layout->separator, *line = text->data + self->scanned;
    if (self->decoder.has_ended && !self->decoder.is_invalid) {
        self->lines = all_lines;
        return text->size;
    }
    if (self->scanned_lines == all_lines)
        return 0;
    const char *const end = (const char *)memrchr(text->data, '\n', text->size) + 1, *rows_end = text->data;
    if (!table_has_long_cells(self->layout) ||
        (end - text->data < table_longest_quoted_row &&
         !io_ends_in_quotes(line, end - line, self->is_in_quotes, separator))) {
        self->is_in_quotes = false;
        self->lines = self->scanned_lines = all_lines;
        line = rows_end = end;
    }
    while (line < end) {
        const char *next = (const char *)rawmemchr(line, '\n') + 1;
        self->is_in_quotes = next - rows_end < table_longest_quoted_row &&
                             io_ends_in_quotes(line, next - line, self->is_in_quotes, separator);
        line = next;
        ++self->scanned_lines;
        rows_end = self->is_in_quotes ? rows_end : line;
        self->lines = self->is_in_quotes ? self->lines : self->scanned_lines;
    }
    self->scanned = end - rows_end;
    return rows_end - text->data;
}

// Adds bytes to the text, and moves its whole rows into the batch.
static inline danbi_status table_cut_batch(const kernel *k, table_source *self, const void *bytes,
                                           size_t size, table_batch *batch)
{
    io_decoder *decoder = &self->decoder;
    batch->text.size = 0;
    danbi_status status = io_decode_bytes(k, decoder, bytes, size);
    if (!self->layout) {
        if (!io_make_room(&decoder->decoded, 0))
            return danbi_fail(k, "out of memory");
        while (status == DANBI_OK && !self->layout && self->lines < decoder->ended_lines)
            status = table_take_heading_line(k, self);
        if (!self->is_in_quotes) { // Otherwise the row may yet turn out to be data.
            io_drop_front(&decoder->decoded, self->taken);
            self->taken = 0;
        }
        self->scanned_lines = self->lines;
    }
    batch->place.line = self->lines + 1;
    const size_t whole = status == DANBI_OK && self->layout ? table_measure_rows(self) : 0;
    if (whole == 0)
        return status;

    // The batch takes the buffer itself, so only the start of the next row is copied.
    io_bytes rows = decoder->decoded;
    decoder->decoded = batch->text;
    const bool has_rest = io_append(&decoder->decoded, rows.data + whole, rows.size - whole);
    rows.size = whole;
    const bool has_memory = has_rest && io_make_room(&rows, table_padding);
    batch->text = rows;
    if (!has_memory)
        return danbi_fail(k, "out of memory");
    memset(rows.data + whole, 0, table_padding);
    if (self->layout->is_json)
        table_find_members(self, rows.data, rows.data + whole);
    batch->layout = *self->layout;
    batch->place.row = batch->place.single_lines_end = rows.data;
    return DANBI_OK;
}
