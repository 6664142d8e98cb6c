// Groups that do not fit in memory wait in a temporary file, as sorted runs, which are merged at the end.
#pragma once

#include "../common/streams.h"
#include "../common/temporary.h"
#include "groups.h"

#include <stdio.h>
#include <unistd.h>

typedef struct table_run {
    uint64_t next, end; // groups of the file that have not been read
    char *buffer;
    size_t at, count; // in the buffer
} table_run;

typedef struct table_runs {
    FILE *file;
    uint64_t written; // groups
    io_bytes
        runs; // an array of table_run. While they are merged, it is a heap of those that have groups left
    size_t most_groups, limit; // that may ever be in memory, and that now start a new run
    int64_t middle_window;     // of the last run
    size_t buffered;           // The buffer of each holds this many groups.
} table_runs;

// Rows in the order of time do not come back to old groups, so short runs serve them, which stay in the
// cache.
static inline table_runs table_no_runs(size_t most_groups, size_t group_size)
{
    return (table_runs){.most_groups = most_groups,
                        .limit = smaller(most_groups, 4 * items_per_call(group_size)),
                        .middle_window = INT64_MIN};
}

static inline void table_free_runs(const table_runs *self)
{
    if (self->file)
        fclose(self->file);
    free(self->runs.data);
}

static inline danbi_status table_fail_in_runs(const kernel *k)
{
    return danbi_fail(k, "cannot keep the groups in a temporary file: %s; raise `memory`, or set `lateness`",
                      strerror(errno));
}

// Moves all groups into a new run.
static inline danbi_status table_write_run(const kernel *k, table_runs *self, table_groups *groups)
{
    size_t count = 0;
    table_group **sorted = table_sort_groups(groups, INT64_MAX, &count);
    const table_run run = {.next = self->written, .end = self->written + count};
    if (!sorted || !io_append(&self->runs, &run, count > 0 ? sizeof run : 0))
        return danbi_fail(k, "out of memory");
    if (!self->file)
        self->file = open_temporary_file();
    size_t done = 0;
    while (self->file && done < count &&
           fwrite_unlocked(sorted[done], groups->group_size, 1, self->file) == 1)
        ++done;
    if (!self->file || done < count || fflush(self->file) != 0)
        return table_fail_in_runs(k);
    self->written += count;
    // A run that reaches far back into the last one shows that more groups are in use than it holds.
    if (count > 0 && sorted[0]->window <= self->middle_window)
        self->limit = smaller(self->most_groups, 4 * self->limit);
    self->middle_window = count > 0 ? sorted[count / 2]->window : self->middle_window;
    return table_drop_groups(groups, INT64_MAX) ? DANBI_OK : danbi_fail(k, "out of memory");
}

static inline bool table_fill_run(const table_runs *self, table_run *run, size_t group_size)
{
    run->at = 0;
    run->count = smaller(run->end - run->next, self->buffered);
    const size_t size = run->count * group_size;
    errno = EIO;
    const bool is_read =
        pread(fileno(self->file), run->buffer, size, (off_t)(run->next * group_size)) == (ssize_t)size;
    run->next += run->count;
    return is_read;
}

static inline const table_group *table_head_of(const table_run *run, size_t group_size)
{
    return (const table_group *)(run->buffer + run->at * group_size);
}

// Moves a run down the heap until none below it has an earlier group.
static inline void table_sink_run(table_runs *self, const table_groups *groups, size_t index)
{
    table_run *runs = (table_run *)self->runs.data;
    const size_t count = self->runs.size / sizeof *runs, size = groups->group_size;
    for (;;) {
        size_t first = index;
        for (size_t child = 2 * index + 1; child <= 2 * index + 2 && child < count; ++child)
            if (table_order_groups(groups->summary, table_head_of(&runs[child], size),
                                   table_head_of(&runs[first], size)) < 0)
                first = child;
        if (first == index)
            return;
        const table_run run = runs[index];
        runs[index] = runs[first];
        runs[first] = run;
        index = first;
    }
}

// The memory of the groups, which are all in runs, becomes the buffers. Its first group stays free.
static inline danbi_status table_begin_merging(const kernel *k, table_runs *self, table_groups *groups)
{
    table_run *runs = (table_run *)self->runs.data;
    const size_t count = self->runs.size / sizeof *runs, size = groups->group_size;
    groups->groups.size = 0;
    if (!io_make_room(&groups->groups, (1 + count + smaller(16 * count, self->most_groups)) * size))
        return danbi_fail(k, "out of memory");
    self->buffered = smaller((groups->groups.capacity / size - 1) / count, items_per_call(size));
    for (size_t i = 0; i < count; ++i) {
        runs[i].buffer = (char *)table_group_at(groups, 1 + i * self->buffered);
        if (!table_fill_run(self, &runs[i], size))
            return table_fail_in_runs(k);
    }
    for (size_t i = count; i-- > 0;)
        table_sink_run(self, groups, i);
    return DANBI_OK;
}

// Joins what all runs have of the next group into the first of `groups`. There must be a run left.
static inline danbi_status table_merge_next(const kernel *k, table_runs *self, const table_groups *groups)
{
    table_run *runs = (table_run *)self->runs.data;
    const size_t size = groups->group_size;
    table_group *group = memcpy(table_group_at(groups, 0), table_head_of(runs, size), size);
    for (;;) {
        if (++runs->at == runs->count && !table_fill_run(self, runs, size))
            return table_fail_in_runs(k);
        if (runs->count == 0) {
            self->runs.size -= sizeof *runs;
            *runs = runs[self->runs.size / sizeof *runs];
        }
        table_sink_run(self, groups, 0);
        if (self->runs.size == 0 ||
            table_order_groups(groups->summary, group, table_head_of(runs, size)) != 0)
            return DANBI_OK;
        table_join_groups(groups->summary, group, table_head_of(runs, size));
    }
}
