// Sets a record's field from the text of a cell, or of a JSON value. Each function gives false if it has
// refused the row.
#pragma once

#include "batch.h"

// Web servers write a dash for what they do not know.
static inline bool table_is_missing(table_span cell)
{
    char text[8];
    snprintf(text, sizeof text, "%.*s", (int)smaller(cell.size, sizeof text), cell.start);
    return io_is_missing(text) || strcmp(text, "-") == 0;
}

// The record starts as zeros, so a text is empty already.
static inline bool table_set_missing(table_batch *self, const table_field *field, void *record)
{
    if (field->kind == table_real)
        table_set_real(field, record, NAN);
    else if (field->kind == table_time)
        table_set_whole(field, record, DANBI_NO_TIME);
    else if (field->kind != table_text)
        return table_refuse(self, "`%s` is missing, and only a float can hold that, as NaN", field->name);
    return true;
}

static inline bool table_guess_mark(table_batch *self, const char *cell)
{
    const io_mark_guess guess = io_guess_mark(cell, self->layout.separator);
    self->outcome.has_guessed_mark = true;
    self->mark = guess.mark;
    self->is_fatal = guess.is_open;
    if (guess.is_doubtful) {
        table_fault *doubt = &self->outcome.doubt;
        doubt->line = self->place.line;
        snprintf(doubt->text, sizeof doubt->text, IO_DOUBTFUL_MARK, IO_QUOTE(cell));
    }
    return !guess.is_open || table_refuse(self, IO_OPEN_MARK, IO_QUOTE(cell));
}

__attribute__((noinline)) static bool table_set_any_number(table_batch *self, const table_field *field,
                                                           void *record, table_span cell)
{
    char text[io_longest_number], plain[io_longest_number];
    if (cell.size >= sizeof text)
        return table_refuse(self, "\"%s\" for `%s` is no number", TABLE_QUOTE(cell), field->name);
    if (cell.size < 5 && table_is_missing(cell))
        return table_set_missing(self, field, record);
    memcpy(text, cell.start, cell.size);
    text[cell.size] = '\0';
    const char *number = strcasecmp(text, "true") == 0 ? "1" : strcasecmp(text, "false") == 0 ? "0" : text;
    if (!self->mark && strpbrk(text, ".,") && !table_guess_mark(self, text))
        return false;
    if (!io_respell(plain, number, self->mark ? self->mark : '.')) {
        // Skipping such rows would leave out a file's every number with a fraction.
        self->is_fatal = !self->layout.is_json && strcmp(self->k->params.decimal, "auto") == 0 &&
                         io_respell(plain, text, self->mark == ',' ? '.' : ',');
        return self->is_fatal
                   ? table_refuse(
                         self, "\"%s\" for `%s` lacks the decimal mark '%c' of the rows above; set `decimal`",
                         IO_QUOTE(text), field->name, self->mark)
                   : table_refuse(self, "\"%s\" for `%s` is no number", IO_QUOTE(text), field->name);
    }
    double real = 0;
    __int128 whole = 0;
    const char *fault = field->kind == table_real
                            ? io_parse_real(plain, field->size == sizeof(float), &real)
                            : io_parse_whole(plain, table_least(field), table_most(field), &whole);
    if (field->kind == table_real)
        table_set_real(field, record, real);
    else
        table_set_whole(field, record, whole);
    return !fault || table_refuse(self, "%s for `%s` %s", IO_QUOTE(text), field->name, fault);
}

__attribute__((noinline)) static bool table_set_no_time(table_batch *self, const table_field *field,
                                                        void *record, table_span cell)
{
    if (table_is_missing(cell))
        return table_set_missing(self, field, record);
    return self->time_format->kind == table_any_time
               ? table_refuse(self,
                              "\"%s\" for `%s` is no time such as 2024-05-01T12:30:00Z or 1714566600; "
                              "`time_format` reads others, such as \"%%d.%%m.%%Y %%H:%%M\" or \"ms\"",
                              TABLE_QUOTE(cell), field->name)
               : table_refuse(self,
                              "\"%s\" for `%s` is no time from 1678 to 2261 in the `time_format` \"%s\"",
                              TABLE_QUOTE(cell), field->name, self->k->params.time_format);
}

static inline bool table_set_text(table_batch *self, const table_field *field, void *record, table_span cell)
{
    if (cell.size >= field->count) {
        if (!self->k->params.cut)
            return table_refuse(self,
                                "\"%s\" has %zu bytes, and `%s` holds %zu; raise its count, or set `cut`",
                                TABLE_QUOTE(cell), cell.size, field->name, field->count - 1);
        for (cell.size = field->count - 1; cell.size > 0 && U8_IS_TRAIL(cell.start[cell.size]);)
            --cell.size;
        ++self->cut_in_row;
    }
    memcpy((char *)record + field->offset, cell.start, cell.size);
    return true;
}

// A caller that knows the field gets only its branch.
__attribute__((always_inline)) static inline bool table_set_field(table_batch *self, const table_field *field,
                                                                  void *record, table_span cell)
{
    if (field->kind == table_text)
        return table_set_text(self, field, record, cell);
    if (field->kind == table_time)
        return table_read_time(self->time_format, &self->last_time, cell,
                               &TABLE_AT(int64_t, field, record)) ||
               table_set_no_time(self, field, record, cell);
    table_decimal number;
    return (table_read_short_number(cell, self->mark, &number) &&
            table_set_short_number(field, record, number)) ||
           table_set_any_number(self, field, record, cell);
}
