// table.group: adds each row to its group, and pushes the groups in order once no more rows can come for
// them.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for qsort_r
#include "table_group.gen.h"

typedef table_group_kernel kernel;
typedef table_group_in_item item;
typedef table_group_out_item result;

#include "fields.h"

#ifdef table_group_fields
static const table_field in_fields[] = {table_group_fields(TABLE_FIELD)};
#else
static const table_field in_fields[] = {TABLE_NUMBER(item)};
#endif
#ifdef table_group_to_fields
static const table_field out_fields[] = {table_group_to_fields(TABLE_FIELD)};
#else
static const table_field out_fields[] = {TABLE_NUMBER(result)};
#endif

#include "runs.h"

typedef struct grouper {
    table_summary summary;
    table_groups groups;
    table_runs runs;

    int64_t length, offset, lateness; // in nanoseconds. The lateness is negative if windows never close early
    int64_t window, window_end;       // of the last row
    int64_t last_time;
    int64_t closed, pushed; // The windows that start no later than these are closed, and have been pushed.
    size_t rows_since_pushing;
    long long rows, late_rows;
} grouper;

static int64_t within_times(__int128 time)
{
    return time <= DANBI_NO_TIME     ? DANBI_NO_TIME + 1
           : time >= TABLE_NO_WINDOW ? TABLE_NO_WINDOW - 1
                                     : (int64_t)time;
}

static __int128 start_of_window(const grouper *self, __int128 time)
{
    const __int128 rest = (time - self->offset) % self->length;
    return time - (rest < 0 ? rest + self->length : rest);
}

static int64_t window_of(grouper *self, int64_t time)
{
    if (time == DANBI_NO_TIME)
        return TABLE_NO_WINDOW;
    if (time < self->window || time >= self->window_end) {
        const __int128 start = start_of_window(self, time);
        self->window = within_times(start);
        self->window_end = within_times(start + self->length);
    }
    return self->window;
}

// Time moves on only as far as two rows in a row have come, so that one wrong clock closes no window.
static void pass_time(grouper *self, int64_t time)
{
    const __int128 reached = time < self->last_time ? time : self->last_time;
    const __int128 last_start = reached - self->lateness - self->length;
    self->last_time = time;
    if (last_start >= (__int128)self->closed + self->length)
        self->closed = (int64_t)start_of_window(self, last_start);
}

static void count_late_row(const kernel *k, grouper *self, int64_t time)
{
    char text[danbi_longest_time];
    if (self->late_rows++ == 0)
        danbi_warn(k, "record %lld, of %.*s, comes after its window has closed; raise `lateness`", self->rows,
                   (int)danbi_format_time(text, time), text);
}

// Gives false for a row that is late.
static bool find_window(const kernel *k, grouper *self, const item *row, int64_t *window)
{
    ++self->rows;
    *window = 0;
    if (!self->summary.window.from)
        return true;
    const int64_t time = TABLE_AT(int64_t, self->summary.window.from, row);
    *window = window_of(self, time);
    if (*window <= self->closed) {
        count_late_row(k, self, time);
        return false;
    }
    if (self->lateness >= 0 && time != DANBI_NO_TIME)
        pass_time(self, time);
    return true;
}

enum { rows_at_once = 32 };

// All rows are hashed before any is looked up, so that they wait for memory together.
static danbi_status take_rows(const kernel *k, grouper *self, const item *rows, size_t count)
{
    int64_t windows[rows_at_once];
    uint32_t hashes[rows_at_once];
    bool is_in_time[rows_at_once];
    for (size_t i = 0; i < count; ++i) {
        __builtin_prefetch(&rows[i] + rows_at_once);
        is_in_time[i] = find_window(k, self, &rows[i], &windows[i]);
        hashes[i] = table_hash(&self->groups, windows[i], &rows[i]);
        table_prefetch_slot(&self->groups, hashes[i]);
    }
    for (size_t i = 0; i < count; ++i) {
        if (!is_in_time[i])
            continue;
        table_group *group = table_group_of(&self->groups, windows[i], &rows[i], hashes[i]);
        if (!group)
            return danbi_fail(k, "out of memory");
        table_add_row(&self->summary, group, &rows[i]);
        if (self->lateness < 0 && self->groups.count >= self->runs.limit &&
            table_write_run(k, &self->runs, &self->groups) != DANBI_OK)
            return DANBI_FAILED;
    }
    return DANBI_OK;
}

// Pushes the `count` groups of `sorted`, or if that is NULL, all groups of the runs.
static danbi_status push_groups(const kernel *k, grouper *self, table_group **sorted, size_t count)
{
    const size_t most = items_per_call(sizeof(result)) / 4 + 1;
    result *results = danbi_scratch(k, most * sizeof *results, NULL);
    for (size_t next = 0, made = 0; sorted ? next < count : self->runs.runs.size > 0; made = 0) {
        for (; made < most && (sorted ? next < count : self->runs.runs.size > 0); ++made) {
            const table_group *group = sorted ? sorted[next++] : table_group_at(&self->groups, 0);
            if ((!sorted && table_merge_next(k, &self->runs, &self->groups) != DANBI_OK) ||
                table_give_group(k, &self->summary, group, &results[made]) != DANBI_OK)
                return DANBI_FAILED;
        }
        const bool is_read = PUSH_ALL(k->out, results, made);
        if (!is_read)
            return DANBI_DONE;
    }
    return DANBI_OK;
}

static danbi_status push_windows(const kernel *k, grouper *self, int64_t last)
{
    size_t count = 0;
    table_group **sorted = table_sort_groups(&self->groups, last, &count);
    const danbi_status status = sorted ? push_groups(k, self, sorted, count) : danbi_fail(k, "out of memory");
    self->pushed = last;
    self->rows_since_pushing = 0;
    return status != DANBI_OK || table_drop_groups(&self->groups, last) ? status
                                                                        : danbi_fail(k, "out of memory");
}

static danbi_status push_rest(const kernel *k, grouper *self)
{
    if (!self->runs.file)
        return push_windows(k, self, INT64_MAX);
    if (table_write_run(k, &self->runs, &self->groups) != DANBI_OK ||
        table_begin_merging(k, &self->runs, &self->groups) != DANBI_OK)
        return DANBI_FAILED;
    return push_groups(k, self, NULL, 0);
}

danbi_status table_group_fire(const kernel *k)
{
    grouper *self = k->state;
    const size_t most = items_per_call(sizeof(item));
    size_t count;
    const item *rows = danbi_reserve_pop_available(k->in, most, &count);
    if (!rows)
        return danbi_run_state(k) != DANBI_CANCELLED && push_rest(k, self) == DANBI_FAILED ? DANBI_FAILED
                                                                                           : DANBI_DONE;
    for (size_t i = 0; i < count; i += rows_at_once)
        if (take_rows(k, self, rows + i, smaller(count - i, rows_at_once)) != DANBI_OK)
            return DANBI_FAILED;
    danbi_commit_pop(k->in);
    // Pushing looks at every open group, so it waits for enough rows to pay for that, unless the input
    // pauses.
    self->rows_since_pushing += count;
    const bool is_due = count < most || self->rows_since_pushing >= self->groups.count / 4;
    return self->closed > self->pushed && is_due ? push_windows(k, self, self->closed) : DANBI_OK;
}

static int64_t nanoseconds_of(double seconds)
{
    return llroundl(seconds * 1e9L);
}

danbi_status table_group_init(kernel *k)
{
    grouper *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    self->length = nanoseconds_of(k->params.window);
    if (k->params.window > 0 && self->length == 0)
        self->length = 1;
    self->offset = nanoseconds_of(k->params.offset);
    self->last_time = self->closed = self->pushed = DANBI_NO_TIME;
    if (table_open_summary(k, &self->summary) != DANBI_OK) {
        free(self);
        return DANBI_FAILED;
    }
    const size_t size = table_group_size(&self->summary);
    self->groups = (table_groups){.summary = &self->summary, .group_size = size};
    self->lateness =
        self->summary.window.from && k->params.lateness >= 0 ? nanoseconds_of(k->params.lateness) : -1;
    self->runs = table_no_runs((size_t)(k->params.memory * (1 << 20)) / size + 1, size);
    return DANBI_OK;
}

danbi_status table_group_finish(const kernel *k)
{
    grouper *self = k->state;
    const table_summary *summary = &self->summary;
    for (size_t field = 0; field < TABLE_COUNT(in_fields); ++field) {
        long long missing = 0;
        for (size_t i = 0; i < summary->measure_count && missing == 0; ++i)
            missing = summary->measures[i].from == &in_fields[field] ? summary->measures[i].missing : 0;
        if (missing > 0)
            danbi_warn(
                k, "`%s` is missing in %lld of %lld records, which its sums, means and extremes leave out",
                in_fields[field].name, missing, self->rows);
    }
    if (self->late_rows > 0)
        danbi_warn(k, "%lld of %lld records came too late and %s left out", self->late_rows, self->rows,
                   self->late_rows == 1 ? "was" : "were");
    table_free_groups(&self->groups);
    table_free_runs(&self->runs);
    free(self);
    return DANBI_OK;
}
