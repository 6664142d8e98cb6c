// table.parse: a firing cuts whole rows while it has the turn on the input, parses them beside other firings,
// and pushes its records and reports its faults once it has the turn on the output.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for strptime, memrchr and rawmemchr
#include "table_parse.gen.h"

typedef table_parse_kernel kernel;
typedef table_parse_out_item item;

#include "../common/streams.h"
#include "fields.h"

#ifdef table_parse_fields
static const table_field fields[] = {table_parse_fields(TABLE_FIELD)};
#else
static const table_field fields[] = {TABLE_NUMBER(item)};
#endif
enum { field_count = TABLE_COUNT(fields) };

#include "source.h"

#include <stdatomic.h>

typedef struct parser {
    table_time_format time_format;
    bool skips;
    atomic_bool has_input_ended;
    _Atomic char mark; // Any firing reads it, and the one with the turn on the output settles it.

    // These belong to the turn on the input.
    table_source source;
    bool is_broken;

    // These belong to the turn on the output.
    long long records, malformed, cut;
    bool has_member[field_count];
    bool has_failed;
} parser;

// Short rows make many records, so a batch is parsed in portions of at most this many.
static size_t portion(void)
{
    return 8 * items_per_call(sizeof(item));
}

static void parse_portion(const parser *self, table_batch *batch)
{
    const char *const text_end = batch->text.data + batch->text.size;
    const bool is_json = batch->layout.is_json;
    table_outcome *outcome = &batch->outcome;
    *outcome = (table_outcome){0};
    batch->mark = is_json ? '.' : self->mark;
    table_json_line line = {.wanted = batch->layout.members};
    locale_t earlier = io_enter_c_locale();
    size_t cleared = 0;
    while (batch->place.row < text_end && outcome->records < portion() && !outcome->has_stopped) {
        item *record = (item *)batch->records.data + outcome->records;
        // Clearing many records costs little more than clearing one.
        if (outcome->records == cleared) {
            const size_t count = smaller(portion() - cleared, 4096 / sizeof *record + 1);
            memset(record, 0, count * sizeof *record);
            cleared += count;
        }
        batch->is_fatal = false;
        batch->cut_in_row = 0;
        const char *end;
        long long lines = 1;
        const table_verdict verdict = is_json ? table_take_json_row(batch, &line, record, &end)
                                              : table_take_csv_row(batch, record, &end, &lines);
        if (verdict == table_is_record) {
            ++outcome->records;
            outcome->cut += batch->cut_in_row;
        } else {
            memset(record, 0, sizeof *record);
            outcome->malformed += verdict == table_is_malformed;
            outcome->has_stopped = verdict == table_is_malformed && (batch->is_fatal || !self->skips);
        }
        batch->place.row = end ? end + 1 : text_end;
        batch->place.line += lines;
    }
    io_leave_c_locale(earlier);
}

static danbi_status report(const kernel *k, parser *self, const table_batch *batch)
{
    const table_outcome *outcome = &batch->outcome;
    const char *name = self->source.decoder.name;
    if (outcome->doubt.line > 0)
        danbi_warn(k, "%s, line %lld: %s", name, outcome->doubt.line, outcome->doubt.text);
    const size_t skipped = outcome->malformed - outcome->has_stopped;
    for (size_t i = 0; i < skipped && self->malformed + (long long)i < table_named_rows; ++i)
        danbi_warn(k, "%s, line %lld: %s", name, batch->faults[i].line, batch->faults[i].text);
    self->malformed += (long long)skipped;
    self->records += (long long)outcome->records;
    self->cut += (long long)outcome->cut;
    for (size_t i = 0; i < field_count; ++i)
        self->has_member[i] |= outcome->has_member[i];
    if (!outcome->has_stopped)
        return DANBI_OK;
    const table_fault *fault = &batch->faults[smaller(skipped, table_named_rows)];
    return danbi_fail(k, "%s, line %lld: %s%s", name, fault->line, fault->text,
                      batch->is_fatal ? ""
                                      : ". With `malformed = \"skip\"`, such rows are counted and left out");
}

// False if nothing reads the output any more, or an earlier firing has failed.
static bool wait_for_turn(const kernel *k, const parser *self)
{
    size_t room;
    if (!danbi_reserve_push_available(k->out, 1, &room))
        return false;
    danbi_commit_push_some(k->out, 0);
    return !self->has_failed;
}

static danbi_status take_batch(const kernel *k, parser *self, table_batch *batch)
{
    batch->k = k;
    batch->time_format = &self->time_format;
    if (!io_make_room(&batch->records, portion() * sizeof(item)) ||
        !io_make_room(&batch->spans, batch->layout.most_cells * sizeof(table_span)))
        return danbi_fail(k, "out of memory");
    while (batch->place.row < batch->text.data + batch->text.size) {
        const table_place start = batch->place;
        parse_portion(self, batch);
        if (!wait_for_turn(k, self))
            return DANBI_DONE;
        // An earlier batch may have settled the decimal mark that this one had to guess.
        if (batch->outcome.has_guessed_mark && self->mark) {
            batch->place = start;
            parse_portion(self, batch);
        } else if (batch->outcome.has_guessed_mark) {
            self->mark = batch->mark;
        }
        const bool is_read = PUSH_ALL(k->out, (const item *)batch->records.data, batch->outcome.records);
        if (!is_read)
            return DANBI_DONE;
        self->has_failed = report(k, self, batch) != DANBI_OK;
        if (self->has_failed)
            return DANBI_FAILED;
    }
    return DANBI_OK;
}

// The text cannot be read past here. The rows before have been reported.
static danbi_status fail_as_broken(const kernel *k, parser *self)
{
    const table_source *source = &self->source;
    self->has_failed = true;
    if (source->decoder.is_invalid)
        return io_fail_as_invalid(k, &source->decoder);
    return danbi_fail(k, "%s, line %lld: the row has more than %d MiB%s", source->decoder.name,
                      source->lines + 1, io_longest_line >> 20,
                      source->is_in_quotes ? ", since a quote is not closed" : "");
}

danbi_status table_parse_fire(const kernel *k)
{
    parser *self = k->state;
    table_batch *batch = danbi_scratch(k, sizeof *batch, table_free_batch);
    size_t size;
    danbi_keep_ticket(k->in);
    // The records of a batch should stay in the cache too.
    const size_t most = 4096 + smaller(items_per_call(1) / 2, 32 * items_per_call(sizeof(item)));
    const uint8_t *bytes = danbi_reserve_pop_available(k->in, most, &size);
    if (!bytes) {
        self->has_input_ended = true;
        return DANBI_DONE;
    }
    if (self->is_broken)
        return DANBI_DONE;
    danbi_status status = table_cut_batch(k, &self->source, bytes, size, batch);
    const io_decoder *decoder = &self->source.decoder;
    const bool is_broken =
        status != DANBI_OK || decoder->is_invalid || decoder->decoded.size > io_longest_line;
    self->is_broken = is_broken;
    danbi_commit_pop(k->in);
    danbi_consume_ticket(k->in);

    danbi_keep_ticket(k->out);
    if (status == DANBI_OK && batch->text.size > 0)
        status = take_batch(k, self, batch);
    if (status != DANBI_OK || !is_broken)
        return status;
    return wait_for_turn(k, self) ? fail_as_broken(k, self) : DANBI_DONE;
}

// The last line may lack its end, and the last row its closing quote.
static danbi_status take_rest(const kernel *k, parser *self)
{
    table_source *source = &self->source;
    table_batch batch = {0};
    source->decoder.has_ended = true;
    danbi_status status = table_cut_batch(k, source, "", 0, &batch);
    if (status == DANBI_OK && batch.text.size > 0)
        status = take_batch(k, self, &batch);
    table_free_batch(&batch);
    if (status != DANBI_OK)
        return status;
    if (source->decoder.is_invalid)
        return fail_as_broken(k, self);
    if (!source->layout && source->is_in_quotes)
        return TABLE_FAIL_IN_HEADING(k, source, "a quote is not closed");
    if (!source->layout && source->passed_rows > 0)
        return table_fail_without_header(k, source);
    if (self->records == 0 && self->malformed > 0)
        return danbi_fail(k, "%s has no row that is well-formed, and %lld malformed", source->decoder.name,
                          self->malformed);
    return DANBI_OK;
}

static void sum_up(const kernel *k, const parser *self)
{
    const char *name = self->source.decoder.name;
    for (size_t i = 0; i < field_count && self->records > 0 && self->source.layout->is_json; ++i)
        if (!self->has_member[i])
            danbi_warn(
                k, "%s: no line has the member \"%s\", so `%s` is always missing; `columns` names another",
                name, io_cell(&self->source.names.wanted, i), fields[i].name);
    if (self->cut > 0)
        danbi_warn(k, "%s: %lld text%s cut to fit", name, self->cut, self->cut == 1 ? " was" : "s were");
    if (self->malformed > 0)
        danbi_warn(k, "%s: %lld of %lld rows %s malformed and left out", name, self->malformed,
                   self->malformed + self->records, self->malformed == 1 ? "was" : "were");
}

danbi_status table_parse_finish(const kernel *k)
{
    parser *self = k->state;
    // A stream that was cut short may end inside a row.
    const bool is_whole = self->has_input_ended && !self->is_broken && danbi_run_state(k) == DANBI_RUNNING &&
                          wait_for_turn(k, self);
    const danbi_status status = is_whole ? take_rest(k, self) : DANBI_OK;
    if (status != DANBI_FAILED && !self->has_failed)
        sum_up(k, self);
    table_close_source(&self->source);
    free(self);
    return status == DANBI_FAILED ? DANBI_FAILED : DANBI_OK;
}

danbi_status table_parse_init(kernel *k)
{
    parser *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    self->skips = strcmp(k->params.malformed, "skip") == 0;
    self->mark = io_character_named(k->params.decimal);
    if (table_open_time_format(k, &self->time_format) == DANBI_OK &&
        table_open_source(k, &self->source) == DANBI_OK)
        return DANBI_OK;
    table_close_source(&self->source);
    free(self);
    return DANBI_FAILED;
}
