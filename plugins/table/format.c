// table.format: a firing writes its records into scratch memory, beside other firings, and then pushes the
// text.
#include "table_format.gen.h"

typedef table_format_kernel kernel;
typedef table_format_in_item item;

#include "../common/streams.h"
#include "../common/text/text_cells.h"
#include "json_text.h"

#include <unicode/utf8.h>

#ifdef table_format_fields
static const table_field fields[] = {table_format_fields(TABLE_FIELD)};
#else
static const table_field fields[] = {TABLE_NUMBER(item)};
#endif
enum { field_count = TABLE_COUNT(fields) };

typedef struct formatter {
    bool is_json;
    char separator, mark;
    io_cells joints; // the text before each value, and after the last

    // These belong to the turn on the output.
    io_bytes header; // until it is pushed
    long long invalid_texts, infinities;
} formatter;

typedef struct batch {
    io_bytes text, mended;
    long long invalid_texts, infinities;
} batch;

static void free_batch(void *self)
{
    free(((batch *)self)->text.data);
    free(((batch *)self)->mended.data);
}

// Puts U+FFFD in place of what is no UTF-8. False if there is no memory.
static bool mend(batch *self, table_span *text)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < text->size; ++i)
        bits |= (unsigned char)text->start[i];
    if (bits < 0x80)
        return true;
    if (!io_make_room(&self->mended, 3 * text->size))
        return false;
    size_t size = 0;
    bool is_valid = true;
    for (size_t next = 0; next < text->size;) {
        UChar32 code;
        U8_NEXT(text->start, next, text->size, code); // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
        is_valid &= code >= 0;
        U8_APPEND_UNSAFE(self->mended.data, size, code < 0 ? 0xfffd : code);
    }
    self->invalid_texts += !is_valid;
    *text = (table_span){self->mended.data, size};
    return true;
}

// Gives the length, which is 0 for a value that is missing.
static size_t spell_real(const formatter *self, batch *own, char text[static 32], double value, bool is_float)
{
    if (isnan(value) || (self->is_json && isinf(value))) {
        own->infinities += !isnan(value);
        return 0;
    }
    if (value != 0 && fabs(value) < 1e6 && value == floor(value))
        return io_format_whole(text, (int64_t)value);
    const size_t length = io_format_real(text, value, is_float, 0);
    char *point = strchr(text, '.');
    if (point)
        *point = self->mark;
    return length;
}

static bool add_value(const formatter *self, batch *own, const table_field *field, const item *record)
{
    if (field->kind == table_text) {
        table_span text = table_text_of(field, record);
        return mend(own, &text) && (self->is_json ? table_add_json_string(&own->text, text)
                                                  : io_add_text_cell(&own->text, text.start, text.size));
    }
    char text[danbi_longest_time];
    size_t size = 0;
    if (field->kind == table_real)
        size = spell_real(self, own, text, table_real_of(field, record), field->size == sizeof(float));
    else if (field->kind != table_time)
        size = io_format_whole(text, table_whole(field, record));
    else if (table_whole(field, record) != DANBI_NO_TIME)
        size = danbi_format_time(text, (int64_t)table_whole(field, record));
    if (self->is_json && size == 0)
        return io_append(&own->text, "null", 4);
    return self->is_json && field->kind == table_time
               ? table_add_json_string(&own->text, (table_span){text, size})
               : io_append(&own->text, text, size);
}

static bool add_row(const formatter *self, batch *own, const item *record)
{
    io_bytes *text = &own->text;
    const size_t start = text->size;
    bool has_memory = true;
    for (size_t i = 0; i <= field_count && has_memory; ++i) {
        const char *joint = io_cell(&self->joints, i);
        has_memory = io_append(text, joint, strlen(joint)) &&
                     (i == field_count || add_value(self, own, &fields[i], record));
    }
    // Readers pass over a row of nothing but separators, so its first cell gets quotes.
    if (has_memory && io_is_blank_row(text->data + start)) {
        has_memory = io_append(text, "\"\"", 2);
        if (has_memory) {
            memmove(text->data + start + 2, text->data + start, text->size - start - 2);
            memset(text->data + start, '"', 2);
        }
    }
    return has_memory && io_append(text, "\n", 1);
}

// Waits for the turn on the output.
static bool push_header(const kernel *k, formatter *self)
{
    size_t room;
    if (!danbi_reserve_push_available(k->out, 1, &room))
        return false;
    danbi_commit_push_some(k->out, 0);
    const size_t size = self->header.size;
    self->header.size = 0;
    return PUSH_ALL(k->out, (const uint8_t *)self->header.data, size);
}

danbi_status table_format_fire(const kernel *k)
{
    formatter *self = k->state;
    size_t count;
    const item *records = danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)) / 4 + 1, &count);
    if (!records)
        return DANBI_DONE;
    batch *own = danbi_scratch(k, sizeof *own, free_batch);
    own->text.size = 0;
    own->invalid_texts = own->infinities = 0;
    locale_t earlier = io_enter_c_locale();
    bool has_memory = true;
    for (size_t i = 0; i < count && has_memory; ++i)
        has_memory = add_row(self, own, &records[i]);
    io_leave_c_locale(earlier);
    danbi_commit_pop(k->in);
    if (!has_memory)
        return danbi_fail(k, "out of memory");
    danbi_keep_ticket(k->out);
    if (!push_header(k, self))
        return DANBI_DONE;
    self->invalid_texts += own->invalid_texts;
    self->infinities += own->infinities;
    return PUSH_ALL(k->out, (const uint8_t *)own->text.data, own->text.size) ? DANBI_OK : DANBI_DONE;
}

// Records and arrays inside a record are nested in JSON, unless `columns` gives other names.
static bool add_joint(const kernel *k, formatter *self, const io_cells *names, size_t index)
{
    io_bytes text = {0};
    const bool is_end = index == field_count;
    bool has_memory = io_append(&text, &self->separator, !self->is_json && index > 0 && !is_end);
    if (self->is_json && !*k->params.columns)
        has_memory &=
            table_add_json_joint(&text, index > 0 ? io_cell(names, index - 1) : "", io_cell(names, index));
    else if (self->is_json)
        has_memory &= io_append(&text,
                                index == 0 ? "{"
                                : is_end   ? "}"
                                           : ",",
                                1) &&
                      (is_end || (table_add_json_string(&text, table_span_of(io_cell(names, index))) &&
                                  io_append(&text, ":", 1)));
    has_memory = has_memory && table_add_name(&self->joints, (table_span){text.data, text.size});
    free(text.data);
    return has_memory;
}

static danbi_status prepare(const kernel *k, formatter *self, io_cells *names)
{
    const char *dot = strrchr(k->params.name, '.'), *ending = dot ? dot : "";
    const bool names_json =
        !strcasecmp(ending, ".jsonl") || !strcasecmp(ending, ".ndjson") || !strcasecmp(ending, ".json");
    self->is_json =
        strcmp(k->params.format, "auto") == 0 ? names_json : strcmp(k->params.format, "jsonl") == 0;
    self->mark = self->is_json ? '.' : *k->params.decimal;
    self->separator = io_character_named(k->params.separator);
    if (!self->separator)
        self->separator = !strcasecmp(ending, ".tsv") || !strcasecmp(ending, ".tab") ? '\t'
                          : self->mark == ','                                        ? ';'
                                                                                     : ',';
    if (self->separator == self->mark)
        return danbi_fail(k, "decimal commas need another separator, such as \";\"");
    if (table_name_columns(k, fields, field_count, names) != DANBI_OK)
        return DANBI_FAILED;
    bool has_memory = true;
    for (size_t i = 0; i <= field_count; ++i)
        has_memory &= add_joint(k, self, names, i);
    for (size_t i = 0; i < field_count && k->params.header && !self->is_json; ++i)
        has_memory &= io_add_text_cell(&self->header, io_cell(names, i), strlen(io_cell(names, i))) &&
                      io_append(&self->header, i + 1 < field_count ? &self->separator : "\n", 1);
    return has_memory ? DANBI_OK : danbi_fail(k, "out of memory");
}

static void free_formatter(formatter *self)
{
    io_free_cells(&self->joints);
    free(self->header.data);
    free(self);
}

danbi_status table_format_init(kernel *k)
{
    formatter *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    io_cells names = {0};
    const danbi_status status = prepare(k, self, &names);
    io_free_cells(&names);
    if (status != DANBI_OK)
        free_formatter(self);
    return status;
}

danbi_status table_format_finish(const kernel *k)
{
    formatter *self = k->state;
    if (self->header.size > 0) // A table with no rows still has its header.
        push_header(k, self);
    if (self->invalid_texts > 0)
        danbi_warn(k, "%lld text%s no valid UTF-8, and U+FFFD stands for the faulty bytes",
                   self->invalid_texts, self->invalid_texts == 1 ? " was" : "s were");
    if (self->infinities > 0)
        danbi_warn(k, "%lld infinite number%s written as null, since JSON has none", self->infinities,
                   self->infinities == 1 ? " was" : "s were");
    free_formatter(self);
    return DANBI_OK;
}
