// A long filter without decimation, in three quarters of the multiplications.
//
// Take two outputs and two taps, each pair a vector apart. The outputs then share a product:
//
//     h0 * x0 + h1 * x1 = (h0 + h1) * x1 + h0 * (x0 - x1)
//     h0 * x1 + h1 * x2 = (h0 + h1) * x1 - h1 * (x1 - x2)
//
// The two lines round differently, so an output's line goes by its place in the stream and not in the batch.
#pragma once

#include "tiles.h"

enum { FEWEST_TAPS_TO_PAIR = 80, PAIR = 2 * VECTOR_ITEMS };
enum { PAIRED_CHUNK = CHUNK_BYTES / 2 / sizeof(vector) / (2 * WIDE_TILE) * WIDE_TILE * PAIR };
enum { SHARED, FIRST_LINE, SECOND_LINE, SUMS };

typedef struct {
    size_t spacing;     // items from tap to tap, which divides VECTOR_ITEMS
    size_t count;       // items from the first tap to the last
    size_t differences; // where they start in the workspace, after the items themselves
    tap_groups sums[SUMS];
} paired_fir;

DSP_SETUP void paired_fir_free(paired_fir *self)
{
    for (int sum = 0; self && sum < SUMS; ++sum)
        free(self->sums[sum].all);
    free(self);
}

DSP_SETUP size_t list_terms(const paired_fir *self, int sum, const double *taps, term *terms)
{
    size_t listed = 0;
    for (size_t i = 0; i < self->count; i += self->spacing) {
        const size_t partner = i + VECTOR_ITEMS;
        if (i % PAIR >= VECTOR_ITEMS)
            continue;
        const double tap = taps[i / self->spacing];
        const double partners_tap = partner < self->count ? taps[partner / self->spacing] : 0;
        if (partner < self->count && sum == SHARED)
            terms[listed++] = (term){.offset = partner, .tap = tap + partners_tap};
        else if (partner < self->count && sum == FIRST_LINE)
            terms[listed++] = (term){.offset = self->differences + i, .tap = tap};
        else if (partner < self->count)
            terms[listed++] = (term){.offset = self->differences + partner, .tap = -partners_tap};
        else if (sum != SHARED) // a tap that is left over takes a product in each line
            terms[listed++] = (term){.offset = sum == FIRST_LINE ? i : partner, .tap = tap};
    }
    return listed;
}

// NULL without the memory.
DSP_SETUP paired_fir *paired_fir_new(const double *taps, size_t count, size_t spacing)
{
    const size_t span = (count - 1) * spacing + 1;
    paired_fir *self = calloc(1, sizeof *self);
    term *terms = calloc(count, sizeof *terms);
    bool is_whole = self && terms;
    if (is_whole)
        *self = (paired_fir){.spacing = spacing,
                             .count = span,
                             .differences = PAIRED_CHUNK + (span / PAIR + WIDE_TILE + 2) * PAIR};
    for (int sum = 0; is_whole && sum < SUMS; ++sum)
        is_whole = group_terms(&self->sums[sum], terms, list_terms(self, sum, taps, terms), 2);
    free(terms);
    if (is_whole)
        return self;
    paired_fir_free(self);
    return NULL;
}

static inline size_t paired_fir_workspace(const paired_fir *self)
{
    return 2 * self->differences * sizeof(item);
}

DSP_OUTLINED void paired_tile(const paired_fir *self, size_t width, const item *rows, item *out)
{
    vector sums[SUMS][WIDE_TILE];
    for (int sum = 0; sum < SUMS; ++sum)
        filter_tile(&self->sums[sum], width, 2, rows, (item *)sums[sum]);
    for (size_t i = 0; i < width; ++i) {
        store(out + i * PAIR, sums[SHARED][i] + sums[FIRST_LINE][i]);
        store(out + i * PAIR + VECTOR_ITEMS, sums[SHARED][i] + sums[SECOND_LINE][i]);
    }
}

// Fills the workspace from `lead` on. What lies before and after reaches only outputs that are dropped.
static inline void take_differences(const paired_fir *self, const item *in, size_t count, size_t lead,
                                    item *rows)
{
    for (size_t done = 0; done < count - VECTOR_ITEMS; done += VECTOR_ITEMS) {
        const size_t at = smaller(done, count - PAIR);
        const vector x = load(in + at);
        store(rows + lead + at, x);
        store(rows + self->differences + lead + at, x - load(in + at + VECTOR_ITEMS));
    }
    store(rows + lead + count - VECTOR_ITEMS, load(in + count - VECTOR_ITEMS));
}

// `first` is the number of out[0] in the stream.
DSP_OUTLINED void paired_fir_run(const paired_fir *self, uint64_t first, const item *in, item *out, size_t n,
                                 item *rows)
{
    for (size_t lead = first % PAIR; n > 0; lead = 0) {
        const size_t end = smaller(PAIRED_CHUNK, lead + n);
        take_differences(self, in, end - lead + self->count - 1, lead, rows);
        for (size_t at = 0, width = 0; at < end; at += width * PAIR) {
            width = tile_width(end - at, PAIR);
            const size_t from = at < lead ? lead : at;
            const size_t count = smaller(at + width * PAIR, end) - from;
            const bool is_cut = count < width * PAIR;
            item whole[WIDE_TILE * PAIR];
            paired_tile(self, width, rows + at, is_cut ? whole : out);
            if (is_cut)
                memcpy(out, whole + (from - at), count * sizeof *out);
            out += count;
        }
        in += end - lead;
        n -= end - lead;
    }
}
