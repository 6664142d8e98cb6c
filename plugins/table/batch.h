// What one firing of table.parse works on: whole rows of text, and the records and faults that come of them.
// The kernel's file first defines `fields` and `field_count`.
#pragma once

#include "../common/text/cells.h"
#include "../common/text/words.h"
#include "times.h"

#include <stdarg.h>

enum { table_named_rows = 5 }; // Further malformed rows are only counted.

// What the top of the text has shown.
typedef struct table_layout {
    bool is_json;
    char separator;
    size_t least_cells, most_cells;
    size_t columns[field_count];     // of CSV, from 0
    const char *header;              // as it is written, or NULL
    table_span members[field_count]; // of JSON
} table_layout;

typedef struct table_place {
    const char *row;
    long long line;
    const char *single_lines_end; // Up to here, a stray quote has joined lines that are rows of their own.
} table_place;

typedef struct table_fault {
    long long line;
    char text[320];
} table_fault;

// What has come of the rows that were parsed last.
typedef struct table_outcome {
    size_t records, malformed, cut;
    bool has_stopped; // at the last malformed row, which fails the run
    bool has_guessed_mark;
    table_fault doubt; // about the decimal mark. Its line is 0 if there is none
    bool has_member[field_count];
} table_outcome;

typedef struct table_batch {
    const kernel *k;
    table_layout layout; // a copy, since a later line of JSON may add to it
    const table_time_format *time_format;
    io_bytes text, records;
    table_place place;
    char mark;
    table_outcome outcome;
    table_fault faults[table_named_rows + 1]; // The last is where further ones are written.
    bool is_fatal;                            // The row's fault is none that can be skipped.
    size_t cut_in_row;

    io_bytes row, spans; // a copy of a row or of a string, and a table_span for each cell
    io_cells cells;
    table_last_time last_time;
} table_batch;

typedef enum table_verdict { table_is_record, table_is_no_row, table_is_malformed } table_verdict;

static inline void table_free_batch(void *batch)
{
    const table_batch *self = batch;
    free(self->text.data);
    free(self->records.data);
    free(self->row.data);
    free(self->spans.data);
    io_free_cells(&self->cells);
}

// Says why the present row is malformed, and gives false.
__attribute__((format(printf, 2, 3), cold)) static bool table_refuse(table_batch *self, const char *format,
                                                                     ...)
{
    table_fault *fault = &self->faults[smaller(self->outcome.malformed, table_named_rows)];
    fault->line = self->place.line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    return false;
}

static inline bool table_lack_memory(table_batch *self)
{
    self->is_fatal = true;
    return table_refuse(self, "out of memory");
}

__attribute__((cold)) static const char *table_quote(char quote[static io_longest_quote + 8], table_span text)
{
    char start[io_longest_quote + 8];
    snprintf(start, sizeof start, "%.*s", (int)smaller(text.size, sizeof start), text.start);
    return io_quote(quote, start);
}

// Valid until the end of the block.
#define TABLE_QUOTE(text) table_quote((char[io_longest_quote + 8]){0}, text)
