// dsp.resample: gives each output as soon as its newest item is there, and the last ones when the input ends.
//
// The kernel is dynamic, since not every ratio has a short period, and a stream need not end with one. A
// firing does the bookkeeping and copies its items while it holds the input's turn, and then filters beside
// the others.
#include "dsp_resample.gen.h"

typedef dsp_resample_in_item item;

#include "frequencies.h"
#include "resampler.h"

#include <stdatomic.h>

enum { JOB_REALS = 1 << 15 };
#define LARGEST_RATIO 1e6

typedef struct {
    resampler filter;
    size_t channels;
    size_t most_frames; // that a firing takes
    // A stream of n frames has the outputs before place n * up + reach, in whole steps.
    int64_t reach;
    uint64_t step;

    // Only the firing with the input's turn uses the rest. The held items start with zeros to fill the first
    // window, so the window whose newest frame is number n starts at their frame n.
    uint64_t received, given; // items and frames
    uint64_t dropped;         // frames
    item *held;
    size_t held_count, held_room;
    atomic_bool has_ended; // whether the input has, and not just the readers
} stream;

// ---- Setting up ----

static danbi_status choose_ratio(const dsp_resample_kernel *k, rate_change *change)
{
    const double to = k->params.to_rate;
    if (to == 0 && k->params.taps_count > 0) {
        change->up = k->params.interpolation;
        change->down = k->params.decimation;
    } else if (to == 0) {
        set_ratio(change, (double)k->params.interpolation, (double)k->params.decimation);
    } else if (k->params.interpolation != 1 || k->params.decimation != 1) {
        return danbi_fail(k, "set either to_rate, or interpolation and decimation");
    } else if (k->params.taps_count > 0) {
        return danbi_fail(k, "taps need interpolation and decimation, in place of to_rate");
    } else if (!(to / SAMPLE_RATE_OF(k) <= LARGEST_RATIO && SAMPLE_RATE_OF(k) / to <= LARGEST_RATIO)) {
        return danbi_fail(k, "to_rate is %g, more than a factor of a million from the sample_rate %g", to,
                          SAMPLE_RATE_OF(k));
    } else {
        set_ratio(change, to, SAMPLE_RATE_OF(k));
    }
    return DANBI_OK;
}

static void choose_edges(const dsp_resample_kernel *k, rate_change *change, stream *self)
{
    const char *edges = k->params.edges;
    const int64_t length = (int64_t)change->length;
    self->step = 1;
    if (strcmp(edges, "same") == 0)
        change->shift = (length - 1) / 2;
    if (strcmp(edges, "full") == 0)
        self->reach = length - (int64_t)change->up;
    if (strcmp(edges, "valid") == 0) {
        change->shift = length - 1;
        self->reach = 1 - (k->params.whole_steps ? (int64_t)larger(length, change->down) : length);
        self->step = k->params.whole_steps ? k->params.interpolation : 1;
    }
}

static bool hold(stream *self, const item *items, size_t count)
{
    if (self->held_count + count >= self->held_room) {
        const size_t room = 2 * self->held_count + count + 1;
        item *held = realloc(self->held, room * sizeof *held);
        if (!held)
            return false;
        self->held = held;
        self->held_room = room;
    }
    if (items)
        memcpy(self->held + self->held_count, items, count * sizeof *items);
    else
        memset(self->held + self->held_count, 0, count * sizeof *items);
    self->held_count += count;
    return true;
}

static bool plan(const dsp_resample_kernel *k, rate_change change, stream *self)
{
    const size_t count = k->params.taps_count;
    double *taps = calloc(count + 1, sizeof *taps);
    if (!taps)
        return false;
    taps[0] = 1;
    for (size_t i = 0; i < count; ++i)
        taps[i] = k->params.taps[k->params.newest_first ? i : count - 1 - i];
    if (count > 0 || (change.up == change.down && strcmp(k->params.edges, "same") == 0)) {
        change.taps = taps;
        change.length = larger(count, 1);
    } else {
        design_rate_change(&change, k->params.to_rate > 0
                                        ? larger(change.up, change.down)
                                        : larger(k->params.interpolation, k->params.decimation));
    }
    choose_edges(k, &change, self);
    const bool is_ready = resampler_init(&self->filter, &change);
    free(taps);

    // A job is no shorter than the window that it copies, and fills tiles, unless it would then give too
    // much.
    const double frames_in_per_out = (double)change.down / (double)change.up;
    self->channels = k->params.channels;
    const double frames = (double)JOB_REALS / PARTS / (double)self->channels;
    const double wanted = fmax((double)self->filter.span, TILE_COLUMNS * (double)self->filter.period *
                                                              frames_in_per_out / (double)self->channels);
    self->most_frames = (size_t)ceil(fmin(fmax(frames, wanted), frames * frames_in_per_out));
    return is_ready && hold(self, NULL, (self->filter.span - 1) * self->channels);
}

static void release(stream *self)
{
    free(self->filter.table);
    free(self->held);
    free(self);
}

danbi_status dsp_resample_init(dsp_resample_kernel *k)
{
    rate_change change = {
        .lobes = (double)k->params.lobes, .bandwidth = k->params.bandwidth, .beta = k->params.beta};
    if (choose_ratio(k, &change) != DANBI_OK)
        return DANBI_FAILED;
    stream *self = k->state = calloc(1, sizeof *self);
    if (self && plan(k, change, self))
        return DANBI_OK;
    if (self)
        release(self);
    return danbi_fail(k, "out of memory");
}

// ---- Running ----

// How many outputs the stream has if it ends here.
static uint64_t length_so_far(const stream *self)
{
    const uint64_t frames = self->received / self->channels;
    const __int128 end = (__int128)frames * self->filter.change.up + self->reach;
    return frames == 0 || end <= 0 ? 0
                                   : outputs_before(&self->filter.change, end, 0) / self->step * self->step;
}

// Copies the items for the outputs up to `end` into rows, with zeros for those past the stream's end, and
// drops those that no later output meets.
DSP_OUTLINED resampler_job take_job(const dsp_resample_kernel *k, stream *self, uint64_t end)
{
    const resampler *filter = &self->filter;
    const uint64_t start = newest_for(&filter->change, self->given);
    const size_t length = newest_for(&filter->change, end - 1) - start + filter->span;
    resampler_job job = {.first = self->given,
                         .count = end - self->given,
                         .rows = self->channels * PARTS,
                         .row_length = length + 2 * filter->margin};
    job.out = danbi_scratch(k, job.rows * (job.count + job.row_length) * sizeof(real), NULL);
    job.in = job.out + job.rows * job.count + filter->margin;

    const size_t frames = self->held_count / self->channels, skipped = smaller(start - self->dropped, frames);
    const size_t present = smaller(length, frames - skipped);
    const real *items = (const real *)self->held + skipped * job.rows;
    for (size_t row = 0; row < job.rows; ++row) {
        real *to = job.in + row * job.row_length;
        if (job.rows == 1)
            memcpy(to, items, present * sizeof *to);
        for (size_t i = 0; job.rows > 1 && i < present; ++i)
            to[i] = items[i * job.rows + row];
        memset(to + present, 0, (length - present) * sizeof *to);
    }

    const size_t spent = smaller(newest_for(&filter->change, end) - self->dropped, frames);
    self->given = end;
    self->dropped += spent;
    self->held_count -= spent * self->channels;
    memmove(self->held, self->held + spent * self->channels, self->held_count * sizeof(item));
    return job;
}

static bool give(const dsp_resample_kernel *k, const stream *self, const resampler_job *job)
{
    resampler_run(&self->filter, job);
    return PUSH_ALL(k->out, (const item *)job->out, job->count * self->channels);
}

danbi_status dsp_resample_fire(const dsp_resample_kernel *k)
{
    stream *self = k->state;
    size_t count;
    danbi_keep_ticket(k->in);
    const item *items = danbi_reserve_pop_available(k->in, self->most_frames * self->channels, &count);
    if (!items) {
        self->has_ended = true;
        return DANBI_DONE;
    }
    if (!hold(self, items, count))
        return danbi_fail(k, "out of memory");
    danbi_commit_pop(k->in);
    self->received += count;

    const rate_change *change = &self->filter.change;
    const uint64_t ready =
        outputs_before(change, (wide_count)(self->received / self->channels) * change->up, change->shift);
    const uint64_t end = smaller(ready, length_so_far(self));
    if (end == self->given)
        return DANBI_OK;
    const resampler_job job = take_job(k, self, end);
    danbi_consume_ticket(k->in);
    danbi_keep_ticket(k->out);
    return give(k, self, &job) ? DANBI_OK : DANBI_DONE;
}

danbi_status dsp_resample_finish(const dsp_resample_kernel *k)
{
    stream *self = k->state;
    const uint64_t end = length_so_far(self);
    bool is_read = danbi_run_state(k) != DANBI_CANCELLED;
    while (is_read && self->given < end) {
        const resampler_job job = take_job(k, self, smaller(end, self->given + JOB_REALS));
        is_read = give(k, self, &job);
    }
    const size_t left = self->received % self->channels;
    if (self->has_ended && left > 0)
        danbi_warn(k, "the input ended within a frame, so its last %zu items were left out: a frame has %zu",
                   left, self->channels);
    release(self);
    return DANBI_OK;
}
