// Turns a line of JSON Lines into a record.
#pragma once

#include "json_scan.h"
#include "values.h"

// Also passes over the byte-order mark of a further file that was joined on, and the Ctrl-Z that ends one of
// DOS.
static inline const char *table_start_of_json(const char *line)
{
    if (*line == '{')
        return line;
    line = table_after_json_blanks(io_after_blanks(line, ','));
    return line + (*line == '\x1a');
}

static inline bool table_set_json_field(table_batch *self, const table_field *field, void *record,
                                        table_json_value value)
{
    if (value.kind == table_no_json || value.kind == table_null_json)
        return table_set_missing(self, field, record);
    if (value.kind == table_plain_json)
        return table_set_field(self, field, record, value.text);
    self->row.size = 0;
    if (!io_make_room(&self->row, value.text.size))
        return table_lack_memory(self);
    const size_t size = table_unescape(self->row.data, value.text);
    return size == SIZE_MAX ? table_refuse(self, "\"%s\" for `%s` holds a zero, or half of a surrogate pair",
                                           TABLE_QUOTE(value.text), field->name)
                            : table_set_field(self, field, record, (table_span){self->row.data, size});
}

static inline bool table_set_json_fields(table_batch *self, const table_json_line *line, void *record)
{
    bool has_any = false;
    for (size_t i = 0; i < field_count; ++i) {
        has_any |= line->values[i].kind != table_no_json;
        self->outcome.has_member[i] |= line->values[i].kind != table_no_json;
    }
    if (!has_any)
        return table_refuse(self,
                            "the object has none of the wanted members, such as \"%s\"; `columns` names them",
                            TABLE_QUOTE(line->wanted[0]));
#pragma GCC unroll 8
    for (size_t i = 0; i < field_count; ++i)
        if (!table_set_json_field(self, &fields[i], record, line->values[i]))
            return false;
    return true;
}

// Takes the line at the batch's place, and gives its end.
static inline table_verdict table_take_json_row(table_batch *self, table_json_line *line, void *record,
                                                const char **end)
{
    const char *start = table_start_of_json(self->place.row);
    *end = *start == '\n' ? start : table_take_json_line(line, start);
    if (*end == start)
        return table_is_no_row;
    if (*end)
        return table_set_json_fields(self, line, record) ? table_is_record : table_is_malformed;
    *end = rawmemchr(start, '\n');
    table_refuse(self, "\"%s\" is not one JSON object: %s, at byte %td",
                 TABLE_QUOTE(((table_span){start, *end - start})), line->fault,
                 line->fault_at - self->place.row + 1);
    return table_is_malformed;
}
