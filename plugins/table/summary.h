// What table.group computes, which the names of the output's fields say, and how one group holds it. The
// kernel's file first defines the types `item` and `result`, and their `in_fields` and `out_fields`.
#pragma once

#include "fields.h"

#include <math.h>

typedef enum table_measure_kind {
    table_count,
    table_sum,
    table_mean,
    table_min,
    table_max
} table_measure_kind;

// One field of the output, and the field of the input that it comes from.
typedef struct table_link {
    const table_field *from, *to;
    table_measure_kind kind;
    long long missing; // values that a measure has left out
} table_link;

typedef struct table_summary {
    table_link window; // Its `from` is NULL if there are no windows.
    const table_field *rows;
    table_link keys[TABLE_COUNT(out_fields)], measures[TABLE_COUNT(out_fields)];
    size_t key_count, measure_count;
} table_summary;

// A sum or an extreme of `count` values. Integers and times are exact.
typedef struct table_tally {
    union {
        __int128 whole;
        long double real;
    };
    int64_t count;
} table_tally;

// Rows with no time have this window, which is the last.
#define TABLE_NO_WINDOW INT64_MAX

typedef struct table_group {
    int64_t window; // its start
    int64_t rows;
    result keys;           // The other fields are zero.
    table_tally tallies[]; // one for each measure
} table_group;

static inline size_t table_group_size(const table_summary *self)
{
    return sizeof(table_group) + self->measure_count * sizeof(table_tally);
}

static inline danbi_status table_add_key(const kernel *k, table_summary *self, table_link link)
{
    if (link.from->kind != link.to->kind || link.from->size != link.to->size ||
        link.from->count > link.to->count)
        return danbi_fail(k, "the key `%s` needs the type and the count that it has in the input",
                          link.to->name);
    if (link.to->kind == table_time && !self->window.from && k->params.window > 0)
        self->window = link;
    else
        self->keys[self->key_count++] = link;
    return DANBI_OK;
}

static inline danbi_status table_add_measure(const kernel *k, table_summary *self, table_link link)
{
    const table_kind from = link.kind == table_count ? table_signed : link.from->kind, to = link.to->kind;
    const char *name = link.to->name;
    if (from == table_text || (from == table_time && link.kind == table_sum))
        return danbi_fail(k, "`%s` cannot be computed, since `%s` is a %s", name, link.from->name,
                          from == table_text ? "text" : "time");
    if ((from == table_time) != (to == table_time) || to == table_text)
        return danbi_fail(k, "`%s` must be a %s", name, from == table_time ? "time" : "number");
    if (to != table_real && to != table_time && (from == table_real || link.kind == table_mean))
        return danbi_fail(k, "`%s` may have a fraction, so it must be f32 or f64", name);
    self->measures[self->measure_count++] = link;
    return DANBI_OK;
}

static inline const table_field *table_input_field(const char *name)
{
    return table_find_field(in_fields, TABLE_COUNT(in_fields), table_span_of(name));
}

static inline danbi_status table_add_output(const kernel *k, table_summary *self, const table_field *to)
{
    if (strcmp(to->name, "count") == 0) {
        self->rows = to;
        return to->kind == table_text || to->kind == table_time ? danbi_fail(k, "`count` must be a number")
                                                                : DANBI_OK;
    }
    const char *const prefixes[] = {"count_", "sum_", "mean_", "min_", "max_"}; // by table_measure_kind
    const table_field *key = table_input_field(to->name);
    for (table_measure_kind kind = table_count; kind <= table_max && !key; ++kind) {
        const size_t size = strlen(prefixes[kind]);
        const table_field *from =
            strncmp(to->name, prefixes[kind], size) == 0 ? table_input_field(to->name + size) : NULL;
        if (from)
            return table_add_measure(k, self, (table_link){.from = from, .to = to, .kind = kind});
    }
    return key ? table_add_key(k, self, (table_link){.from = key, .to = to})
               : danbi_fail(
                     k,
                     "the output's field `%s` is no field of the input, nor `count`, nor such a field after "
                     "sum_, mean_, min_, max_ or count_",
                     to->name);
}

static inline danbi_status table_open_summary(const kernel *k, table_summary *self)
{
    danbi_status status = table_check_fields(k, in_fields, TABLE_COUNT(in_fields));
    if (status == DANBI_OK)
        status = table_check_fields(k, out_fields, TABLE_COUNT(out_fields));
    for (size_t i = 0; i < TABLE_COUNT(out_fields) && status == DANBI_OK; ++i)
        status = table_add_output(k, self, &out_fields[i]);
    return status;
}

// Adds one tally to another of the same measure.
static inline void table_join_tallies(const table_link *measure, table_tally *tally, const table_tally *other)
{
    if (other->count == 0)
        return;
    const bool is_real = measure->from->kind == table_real;
    if (measure->kind == table_min || measure->kind == table_max) {
        const bool is_less = is_real ? other->real < tally->real : other->whole < tally->whole;
        if (tally->count == 0 || is_less == (measure->kind == table_min))
            tally->whole = other->whole; // which covers a real too
    } else if (is_real) {
        tally->real += other->real;
    } else {
        tally->whole += other->whole;
    }
    tally->count += other->count;
}

static inline void table_add_row(table_summary *self, table_group *group, const item *row)
{
    ++group->rows;
    for (size_t i = 0; i < self->measure_count; ++i) {
        table_link *measure = &self->measures[i];
        const table_field *from = measure->from;
        table_tally value = {0};
        if (from->kind == table_real) {
            value.real = table_real_of(from, row);
            value.count = !isnan(table_real_of(from, row));
        } else if (from->kind == table_text) {
            value.count = TABLE_AT(char, from, row) != '\0';
        } else {
            value.whole = table_whole(from, row);
            value.count = from->kind != table_time || value.whole != DANBI_NO_TIME;
        }
        measure->missing += value.count == 0 && measure->kind != table_count;
        table_join_tallies(measure, &group->tallies[i], &value);
    }
}

static inline void table_join_groups(const table_summary *self, table_group *group, const table_group *other)
{
    group->rows += other->rows;
    for (size_t i = 0; i < self->measure_count; ++i)
        table_join_tallies(&self->measures[i], &group->tallies[i], &other->tallies[i]);
}

// NaN is one key, and the last.
static inline int table_order_keys(const table_field *field, const void *a, const table_field *other,
                                   const void *b)
{
    if (field->kind == table_text)
        return strncmp(&TABLE_AT(char, field, a), &TABLE_AT(char, other, b), field->count);
    if (field->kind == table_real) {
        const double one = table_real_of(field, a), two = table_real_of(other, b);
        return isnan(one) || isnan(two) ? !isnan(two) - !isnan(one) : (one > two) - (one < two);
    }
    const __int128 one = table_whole(field, a), two = table_whole(other, b);
    return (one > two) - (one < two);
}

// The order of the output: by window, and then by each key in turn.
static inline int table_order_groups(const table_summary *self, const table_group *a, const table_group *b)
{
    int order = (a->window > b->window) - (a->window < b->window);
    for (size_t i = 0; i < self->key_count && order == 0; ++i)
        order = table_order_keys(self->keys[i].to, &a->keys, self->keys[i].to, &b->keys);
    return order;
}

static inline danbi_status table_give_whole(const kernel *k, const table_field *field, result *out,
                                            __int128 value)
{
    if (field->kind == table_real)
        table_set_real(field, out, (double)value);
    else if (value >= table_least(field) && value <= table_most(field))
        table_set_whole(field, out, value);
    else
        return danbi_fail(k, "`%s` comes to %.20Lg, which its type cannot hold; make it i64 or f64",
                          field->name, (long double)value);
    return DANBI_OK;
}

static inline danbi_status table_give_measure(const kernel *k, const table_link *measure,
                                              const table_tally *tally, result *out)
{
    const table_kind from = measure->from->kind;
    const int64_t divisor = measure->kind == table_mean ? tally->count : 1;
    if (measure->kind == table_count)
        return table_give_whole(k, measure->to, out, tally->count);
    if (from == table_time)
        return table_give_whole(k, measure->to, out,
                                tally->count > 0 ? tally->whole / divisor : DANBI_NO_TIME);
    if (from != table_real && measure->kind != table_mean)
        return table_give_whole(k, measure->to, out, tally->whole);
    const long double value = from == table_real ? tally->real : (long double)tally->whole;
    table_set_real(measure->to, out,
                   tally->count > 0 || measure->kind == table_sum ? (double)(value / divisor) : NAN);
    return DANBI_OK;
}

static inline danbi_status table_give_group(const kernel *k, const table_summary *self,
                                            const table_group *group, result *out)
{
    memcpy(out, &group->keys, sizeof *out);
    if (self->window.to)
        table_set_whole(self->window.to, out,
                        group->window == TABLE_NO_WINDOW ? DANBI_NO_TIME : group->window);
    danbi_status status = self->rows ? table_give_whole(k, self->rows, out, group->rows) : DANBI_OK;
    for (size_t i = 0; i < self->measure_count && status == DANBI_OK; ++i)
        status = table_give_measure(k, &self->measures[i], &group->tallies[i], out);
    return status;
}
