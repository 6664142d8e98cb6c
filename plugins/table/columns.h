// Gives each field the name of its column, by the parameter `columns`.
#pragma once

#include "../common/text/cells.h"
#include "fields.h"

// False if there is no memory.
static inline bool table_add_name(io_cells *names, table_span name)
{
    const size_t start = names->text.size;
    if (!io_append(&names->text, name.start, name.size) || !io_append(&names->text, "", 1) ||
        !io_append(&names->starts, &start, sizeof start))
        return false;
    names->count = ++names->all;
    return true;
}

// The field that an entry such as "path=URL" starts with, or NULL.
static inline const table_field *table_field_in(const char *entry, const table_field *fields, size_t count)
{
    size_t size = strcspn(entry, "=");
    if (!entry[size])
        return NULL;
    while (size > 0 && entry[size - 1] == ' ')
        --size;
    return table_find_field(fields, count, (table_span){entry, size});
}

// An entry of `columns` is for the field that it starts with, or else for the one at its own place.
static inline danbi_status table_name_columns(const kernel *k, const table_field *fields, size_t count,
                                              io_cells *names)
{
    io_cells given = {0};
    bool has_memory = io_split(&given, k->params.columns, ',');
    danbi_status status = table_check_fields(k, fields, count);
    for (size_t entry = count; entry < given.count && status == DANBI_OK; ++entry)
        status = danbi_fail(k, "`columns` has %zu names, and the record only %zu fields", given.count, count);
    for (size_t i = 0; i < count && has_memory; ++i) {
        const char *name = io_cell(&given, i);
        if (!*name || table_field_in(name, fields, count))
            name = fields[i].name;
        for (size_t entry = 0; entry < given.count; ++entry)
            if (table_field_in(io_cell(&given, entry), fields, count) == &fields[i])
                name = io_after_blanks(strchr(io_cell(&given, entry), '=') + 1, ',');
        has_memory = table_add_name(names, table_span_of(name));
    }
    io_free_cells(&given);
    return has_memory ? status : danbi_fail(k, "out of memory");
}
