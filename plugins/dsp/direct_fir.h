// A filter with real taps as a plain sum of products, for any decimation and any number of channels.
//
// Without decimation, successive items give successive outputs and fill a vector, whichever channel they are
// of. With it, the input is first dealt into rows for which that holds again. Where the decimation is large,
// a batch has too few outputs for that, and each is a dot product.
#pragma once

#include "deal.h"
#include "paired_fir.h"
#include "tiles.h"

enum { FEWEST_FOR_DOTS = 16, DOTS = 4 };

// Output frame n is the sum of taps[i] * in[n * decimation + i], for i below `count`.
typedef struct {
    size_t count, decimation, channels;
    size_t chunk;      // output frames whose rows fit the nearest cache
    size_t ways;       // how many rows there are
    size_t row_length; // in items
    paired_fir *paired;
    tap_groups groups;
    real *dot_taps; // one for each real of a window
} direct_fir;

// ---- Setting up ----

DSP_SETUP void direct_fir_release(direct_fir *self)
{
    paired_fir_free(self->paired);
    free(self->groups.all);
    free(self->dot_taps);
}

DSP_SETUP bool prepare_rows(direct_fir *self, const double *taps)
{
    const size_t step = self->decimation;
    term *terms = calloc(self->count, sizeof *terms);
    for (size_t i = 0; terms && i < self->count; ++i) {
        terms[i].tap = taps[i];
        terms[i].offset =
            step == 1 ? i * self->channels : i % step * self->channels * self->row_length + i / step;
    }
    const bool is_ready = terms && group_terms(&self->groups, terms, self->count, 1);
    free(terms);
    return is_ready;
}

DSP_SETUP bool prepare_dots(direct_fir *self, const double *taps)
{
    self->dot_taps = calloc(self->count, sizeof(item));
    for (size_t i = 0; self->dot_taps && i < self->count * PARTS; ++i)
        self->dot_taps[i] = (real)taps[i / PARTS];
    return self->dot_taps != NULL;
}

// False without the memory; the filter is to be released either way.
DSP_SETUP bool direct_fir_init(direct_fir *self, const double *taps, size_t count, size_t decimation,
                               size_t channels)
{
    const size_t tile = WIDE_TILE * VECTOR_ITEMS, cached = CHUNK_BYTES / sizeof(item);
    *self = (direct_fir){.count = count, .decimation = decimation, .channels = channels, .ways = 1};
    if (decimation == 1) {
        self->row_length = row_length_for(tile + count * channels);
        if (count < FEWEST_TAPS_TO_PAIR || VECTOR_ITEMS % channels != 0)
            return prepare_rows(self, taps);
        self->paired = paired_fir_new(taps, count, channels);
        return self->paired != NULL;
    }
    if (decimation < FEWEST_FOR_DOTS) {
        self->ways = decimation * channels;
        self->chunk = tile * divide_up(cached, tile * (self->ways + 1));
        self->row_length = row_length_for(self->chunk + count / decimation);
        return prepare_rows(self, taps);
    }
    // A chunk is longer than the window, so that no item is dealt more than twice.
    self->ways = channels;
    self->chunk = DOTS * divide_up(larger(cached / channels, count), DOTS * decimation);
    self->row_length = channels > 1 ? row_length_for((self->chunk - 1) * decimation + count) : 0;
    return prepare_dots(self, taps);
}

// ---- Running ----

// How many bytes of memory one call of direct_fir_run needs to itself.
static inline size_t direct_fir_workspace(const direct_fir *self)
{
    return self->paired ? paired_fir_workspace(self->paired)
                        : (room_to_deal(self->ways, self->row_length) + self->chunk) * sizeof(item);
}

DSP_INLINE void dot_products(const real *const windows[DOTS], const real *taps, size_t count,
                             item results[DOTS])
{
    vector sums[DOTS][2] = {0};
    size_t done = 0;
    for (; done + 2 * LANES <= count; done += 2 * LANES)
        for (int half = 0; half < 2; ++half)
            for (int i = 0; i < DOTS; ++i)
                sums[i][half] = multiply_add(sums[i][half], load(taps + done + half * LANES),
                                             load(windows[i] + done + half * LANES));
    for (int i = 0; i < DOTS; ++i) {
        const vector sum = sums[i][0] + sums[i][1];
        real parts[PARTS] = {0};
        for (int lane = 0; lane < LANES; ++lane)
            parts[lane % PARTS] += sum[lane];
        for (size_t at = done; at < count; at += PARTS)
            for (int part = 0; part < PARTS; ++part)
                parts[part] += taps[at + part] * windows[i][at + part];
        memcpy(&results[i], parts, sizeof parts);
    }
}

DSP_OUTLINED void filter_by_dots(const direct_fir *self, const item *row, item *out, size_t n)
{
    for (size_t first = 0; first < n; first += DOTS) {
        const size_t count = smaller(DOTS, n - first);
        const real *windows[DOTS];
        item sums[DOTS];
        for (size_t i = 0; i < DOTS; ++i)
            windows[i] = (const real *)(row + (first + smaller(i, count - 1)) * self->decimation);
        dot_products(windows, self->dot_taps, self->count * PARTS, sums);
        for (size_t i = 0; i < count; ++i)
            out[(first + i) * self->channels] = sums[i];
    }
}

// The last tile overlaps the one before it. For less than a wide tile, the rows must still be that long.
DSP_OUTLINED void filter_rows(const tap_groups *groups, const item *rows, item *out, size_t count)
{
    enum { wide = WIDE_TILE * VECTOR_ITEMS };
    item padded[wide];
    item *results = count < wide ? padded : out;
    for (size_t done = 0; done < count;) {
        const size_t width = tile_width(count - done, VECTOR_ITEMS);
        const size_t at = count < wide ? 0 : smaller(done, count - width * VECTOR_ITEMS);
        filter_tile(groups, width, 1, rows + at, results + at);
        done += width * VECTOR_ITEMS;
    }
    if (count < wide)
        memcpy(out, padded, count * sizeof *out);
}

DSP_INLINE void decimate_chunk(const direct_fir *self, const item *in, item *out, size_t n, item *rows)
{
    const size_t channels = self->channels;
    item *results = channels == 1 ? out : rows + room_to_deal(self->ways, self->row_length);
    deal(in, ((n - 1) * self->decimation + self->count) * channels, rows, self->ways, self->row_length);
    for (size_t channel = 0; channel < channels; ++channel, rows += self->row_length) {
        if (self->dot_taps) {
            filter_by_dots(self, rows, out + channel, n);
            continue;
        }
        filter_rows(&self->groups, rows, results, n);
        for (size_t i = 0; channels > 1 && i < n; ++i)
            out[i * channels + channel] = results[i];
    }
}

// Computes `n` frames, of which the first has the number `first` in the stream.
DSP_OUTLINED void direct_fir_run(const direct_fir *self, uint64_t first, const item *in, item *out, size_t n,
                                 item *workspace)
{
    const size_t channels = self->channels;
    if (self->paired) {
        paired_fir_run(self->paired, first * channels, in, out, n * channels, workspace);
    } else if (self->decimation == 1) {
        if (n * channels < WIDE_TILE * VECTOR_ITEMS)
            in = memcpy(workspace, in, (n - 1 + self->count) * channels * sizeof *in);
        filter_rows(&self->groups, in, out, n * channels);
    } else if (self->dot_taps && channels == 1) {
        filter_by_dots(self, in, out, n);
    } else {
        for (size_t done = 0; done < n; done += self->chunk)
            decimate_chunk(self, in + done * self->decimation * channels, out + done * channels,
                           smaller(self->chunk, n - done), workspace);
    }
}
