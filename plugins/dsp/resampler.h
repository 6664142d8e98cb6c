// Computes any run of a resampler's outputs from the items that they meet, without multiplying the zeros.
//
// Where the phases soon repeat, successive outputs fill a vector, and a tile computes that vector for several
// periods or channels at once. Otherwise each output is a dot product, and if the phases are too many to
// list, its taps are interpolated between those of four listed ones.
#pragma once

#include "rate_change.h"

#include <stdlib.h>

enum { TILE_COLUMNS = 10, LARGEST_TILE_TABLE = 2 << 20, DOT_STEP = 2 * LANES };

// A tile adds this many products before it adds their sum to the rest, or long sums would lose precision.
enum { SUM_RUN = 256 };

// With so many phases to an item of the lower rate, a cubic is within 2e-7 of the true taps.
enum { LISTED_PHASES = 64 };

typedef struct {
    rate_change change;
    size_t span;   // the items in an output's window
    size_t margin; // how far a tile may read to either side of the windows
    size_t period; // for tiles, the outputs after which the phases repeat; else 0
    size_t phases; // for dot products, how many are listed
    real *table;
} resampler;

// The work of one call. Each channel, and each part of a complex one, is a row of its own.
typedef struct {
    uint64_t first;
    size_t count; // frames of output
    size_t rows, row_length;
    real *in;  // the window of output `first`, in the first row
    real *out; // interleaved
} resampler_job;

// ---- Setting up ----

DSP_SETUP bool list_tiles(resampler *self)
{
    const rate_change *change = &self->change;
    const size_t width = self->span + self->margin;
    const size_t bytes = divide_up(self->period, LANES) * width * sizeof(vector);
    self->table = aligned_alloc(sizeof(vector), bytes);
    if (!self->table)
        return false;
    memset(self->table, 0, bytes);
    for (size_t output = 0; output < self->period; ++output) {
        const size_t late = newest_for(change, output) - newest_for(change, output / LANES * LANES);
        const double phase = (double)phase_of(change, output);
        real *column = self->table + (output / LANES * width + late) * LANES + output % LANES;
        for (size_t i = 0; i < self->span; ++i)
            column[i * LANES] = tap_for(change, phase, self->span - 1 - i);
    }
    return true;
}

static inline bool is_interpolated(const resampler *self)
{
    return self->phases < self->change.up;
}

DSP_SETUP bool list_phases(resampler *self)
{
    const rate_change *change = &self->change;
    const size_t enough = divide_up(LISTED_PHASES * change->up, larger(change->up, change->down));
    self->phases = change->taps || change->up <= enough + 3 ? change->up : enough;
    const size_t before = is_interpolated(self) ? 1 : 0, rows = self->phases + 3 * before;
    const size_t step = is_interpolated(self) ? DOT_STEP : 4 * DOT_STEP;
    self->span = divide_up(self->span + before, step) * step;
    self->table = aligned_alloc(sizeof(vector), rows * self->span * sizeof(real));
    for (size_t row = 0; self->table && row < rows; ++row) {
        const double phase = ((double)row - (double)before) * (double)change->up / (double)self->phases;
        for (size_t i = 0; i < self->span; ++i)
            self->table[row * self->span + i] = tap_for(change, phase, self->span - 1 - i);
    }
    return self->table != NULL;
}

// False without the memory. free() releases the table.
DSP_SETUP bool resampler_init(resampler *self, const rate_change *change)
{
    *self = (resampler){.change = *change, .span = divide_up(change->length, change->up)};
    const size_t margin = divide_up((LANES - 1) * change->down, change->up);
    size_t period = change->up;
    while (period % LANES != 0 && period < 16 * LANES)
        period += change->up;
    if (margin > 8 * self->span ||
        (double)period * (double)(self->span + margin) * sizeof(real) > LARGEST_TILE_TABLE)
        return list_phases(self);
    self->period = period;
    self->margin = margin;
    return list_tiles(self);
}

// ---- Tiles ----

// One vector of outputs. `output` is the first one's place in the job, and may lie before its start.
typedef struct {
    const real *window;
    size_t row;
    ptrdiff_t output;
} tile_column;

// A lane's zeros meet items outside its window, which may be anything. That matters only if one is not
// finite, and then this gives what the tile would have given without it.
DSP_OUTLINED vector sum_without_zeros(const real *taps, size_t width, const real *window)
{
    vector total = {0}, sum = {0};
    for (size_t i = 0; i < width; ++i) {
        const vector tap = load(taps + i * LANES);
        const __typeof__(tap != 0) is_met = tap != 0;
        sum = multiply_add(sum, tap, (vector)(is_met & (__typeof__(is_met))broadcast(window[i])));
        if ((i + 1) % SUM_RUN == 0) {
            total += sum;
            sum = (vector){0};
        }
    }
    return total + sum;
}

DSP_OUTLINED void sum_columns(const real *taps, size_t start, size_t end, const tile_column *columns,
                              vector *results)
{
    vector sums[TILE_COLUMNS] = {0};
    const real *windows[TILE_COLUMNS];
    DSP_UNROLLED
    for (int column = 0; column < TILE_COLUMNS; ++column)
        windows[column] = columns[column].window;
    for (size_t i = start; i < end; ++i) {
        const vector tap = load_once(taps + i * LANES);
        DSP_UNROLLED
        for (int column = 0; column < TILE_COLUMNS; ++column)
            sums[column] = multiply_add(sums[column], tap, broadcast(windows[column][i]));
    }
    DSP_UNROLLED
    for (int column = 0; column < TILE_COLUMNS; ++column)
        results[column] += sums[column];
}

// Computes `count` columns, whose first `lanes` lanes lie within the period.
DSP_OUTLINED void run_tile(const resampler_job *job, const real *taps, size_t width, size_t lanes,
                           tile_column *columns, size_t count)
{
    vector sums[TILE_COLUMNS] = {0}, total = {0};
    for (size_t i = count; i < TILE_COLUMNS; ++i)
        columns[i].window = columns[0].window;
    for (size_t start = 0; start < width; start += SUM_RUN)
        sum_columns(taps, start, smaller(width, start + SUM_RUN), columns, sums);
    for (size_t i = 0; i < TILE_COLUMNS; ++i)
        total += sums[i];
    bool has_nan = false;
    for (int lane = 0; lane < LANES; ++lane)
        has_nan |= isnan(total[lane]);

    for (size_t i = 0; i < count; ++i) {
        const vector sum = has_nan ? sum_without_zeros(taps, width, columns[i].window) : sums[i];
        const ptrdiff_t output = columns[i].output;
        const size_t from = output < 0 ? -output : 0, to = smaller(lanes, job->count - output);
        if (job->rows == 1 && to - from == LANES)
            store(job->out + output, sum);
        else
            for (size_t lane = from; lane < to; ++lane)
                job->out[(output + lane) * job->rows + columns[i].row] = sum[lane];
    }
}

DSP_INLINE void resample_by_tiles(const resampler *self, const resampler_job *job)
{
    const rate_change *change = &self->change;
    const size_t period = self->period, advance = period / change->up * change->down,
                 width = self->span + self->margin;
    const size_t lead = job->first % period, groups = divide_up(period, LANES);
    const ptrdiff_t origin = (ptrdiff_t)newest_for(change, lead);
    for (size_t done = 0; done < groups; ++done) {
        const size_t group = (lead / LANES + done) % groups, start = group * LANES;
        const size_t lanes = smaller(LANES, period - start), skipped = start + lanes <= lead ? 1 : 0;
        const ptrdiff_t first_output = (ptrdiff_t)(start + skipped * period - lead);
        if (first_output >= (ptrdiff_t)job->count)
            break;
        const real *taps = self->table + group * width * LANES;
        const real *window = job->in + ((ptrdiff_t)(newest_for(change, start) + skipped * advance) - origin);
        tile_column columns[TILE_COLUMNS];
        size_t count = 0;
        for (ptrdiff_t output = first_output; output < (ptrdiff_t)job->count;
             output += (ptrdiff_t)period, window += advance) {
            for (size_t row = 0; row < job->rows; ++row) {
                columns[count++] = (tile_column){window + row * job->row_length, row, output};
                if (count == TILE_COLUMNS) {
                    run_tile(job, taps, width, lanes, columns, count);
                    count = 0;
                }
            }
        }
        if (count > 0)
            run_tile(job, taps, width, lanes, columns, count);
    }
}

// ---- Dot products ----

typedef real quad_of_reals __attribute__((vector_size(4 * sizeof(real))));
_Static_assert(LANES <= 8, "two quads hold a vector");

// The weighted sum of four dot products, whose windows and taps lie these steps apart.
DSP_INLINE real four_dots(const real *window, size_t window_step, const real *taps, size_t count,
                          const real weights[4])
{
    vector sums[4][2] = {0};
    for (size_t at = 0; at < count; at += DOT_STEP) {
        DSP_UNROLLED
        for (int i = 0; i < 8; ++i)
            sums[i % 4][i / 4] =
                multiply_add(sums[i % 4][i / 4], load(taps + i % 4 * count + at + i / 4 * LANES),
                             load_once(window + i % 4 * window_step + at + i / 4 * LANES));
    }
    // The sums are added as a tree, since the next output waits for a chain.
    vector weighted[4];
    DSP_UNROLLED
    for (int i = 0; i < 4; ++i)
        weighted[i] = (sums[i][0] + sums[i][1]) * weights[i];
    const vector sum = (weighted[0] + weighted[1]) + (weighted[2] + weighted[3]);
    quad_of_reals halves[2] = {0};
    memcpy(halves, &sum, sizeof sum);
    const quad_of_reals half = halves[0] + halves[1];
    return (half[0] + half[2]) + (half[1] + half[3]);
}

DSP_INLINE void resample_by_dots(const resampler *self, const resampler_job *job)
{
    const uint64_t up = self->change.up, whole_step = self->change.down / up,
                   phase_step = self->change.down % up;
    const double rows_per_phase = (double)self->phases / (double)up;
    const size_t span = self->span;
    const real *window = job->in;
    real *out = job->out;
    uint64_t phase = phase_of(&self->change, job->first);
    for (size_t i = 0; i < job->count; ++i) {
        const double place = (double)(int64_t)phase * rows_per_phase;
        const size_t listed = smaller((size_t)(int64_t)place, self->phases - 1);
        const real t = (real)(place - (double)(int64_t)listed), sixth = (real)1 / 6;
        const real cubic[4] = {-sixth * t * (t - 1) * (t - 2), (t + 1) * (t - 1) * (t - 2) / 2,
                               -(t + 1) * t * (t - 2) / 2, sixth * (t + 1) * t * (t - 1)};
        for (const real *row = window, *end = out + job->rows; out != end; row += job->row_length)
            *out++ = is_interpolated(self) ? four_dots(row, 0, self->table + listed * span, span, cubic)
                                           : four_dots(row, span / 4, self->table + phase * span, span / 4,
                                                       (real[]){1, 1, 1, 1});
        phase += phase_step;
        window += whole_step + (phase >= up);
        phase -= phase >= up ? up : 0;
    }
}

DSP_OUTLINED void resampler_run(const resampler *self, const resampler_job *job)
{
    if (self->period > 0)
        resample_by_tiles(self, job);
    else
        resample_by_dots(self, job);
}
