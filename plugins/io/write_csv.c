// io.write_csv: a header, and rows of numbers.
#include "io_write_csv.gen.h"

typedef io_write_csv_kernel kernel;
typedef io_write_csv_in_item item;

#include "cells.h"
#include "rows_output.h"
#include "state.h"

// Also after blanks, which a spreadsheet may trim, and with the full-width signs of East Asian keyboards.
static bool starts_like_formula(const char *name)
{
    name += strspn(name, " \n");
    const char *const signs[] = {"=", "+", "-", "@", "\t", "\r", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; ++i)
        if (strncmp(name, signs[i], strlen(signs[i])) == 0)
            return true;
    return false;
}

// A spreadsheet would run a name that starts like a formula, unless an apostrophe comes first. Without
// quotes, readers would trim its blanks, or take it for a comment.
static bool add_name(io_bytes *text, const char *name, char after)
{
    const bool needs_quotes =
        strpbrk(name, ",;|#\t\"\r\n") || *name == ' ' || (*name && name[strlen(name) - 1] == ' ');
    bool has_memory = io_append(text, "\"", needs_quotes) && io_append(text, "'", starts_like_formula(name));
    for (; *name && has_memory; ++name)
        has_memory = io_append(text, name, 1) && io_append(text, "\"", *name == '"');
    return has_memory && io_append(text, "\"", needs_quotes) && io_append(text, &after, 1);
}

static danbi_status open_rows(const kernel *k, io_rows *self)
{
    const char *separator = k->params.separator;
    *self = (io_rows){.columns = io_row_length(k),
                      .separator = strcmp(separator, "tab") == 0 ? '\t' : *separator,
                      .mark = *k->params.decimal};
    const danbi_status status = io_open_text_output(k, &self->output);
    if (status != DANBI_OK)
        return status;
    if (self->separator == self->mark)
        return danbi_fail(k, "decimal commas need another separator, such as \";\"");
    io_cells names = {0};
    bool has_memory = io_split(&names, k->params.header, ',');
    for (size_t i = 0; i < names.count && has_memory; ++i)
        has_memory =
            add_name(&self->output.text, io_cell(&names, i), i + 1 < names.count ? self->separator : '\n');
    const size_t channels = danbi_signal_of(k, in)->channels;
    if (k->params.columns == 0 && channels > 1 && names.count % channels != 0)
        danbi_warn(k, "`header` names %zu column%s, but the stream has %zu channels", names.count,
                   names.count == 1 ? "" : "s", channels);
    self->columns = names.count > 0 ? names.count : self->columns;
    io_free_cells(&names);
    return has_memory ? DANBI_OK : danbi_fail(k, "out of memory");
}

IO_DEFINE_HOOKS(io_write_csv, io_rows, open_rows, io_close_rows)
IO_DEFINE_DISCARDING_FORM(io_write_csv)

danbi_status io_write_csv_fire(const kernel *k)
{
    return io_write_rows(k, k->state);
}
