// The engine of every FIR kernel: a firing pops `pop` items, and pushes one from each of `push` filters.
//
// The input is dealt into `pop` rows, so that successive outputs read successive items and fill a vector.
// Where `pop` is large, a batch has too few outputs for that, and each output is a dot product.
#pragma once

#include "tiles.h"

#include "deal.h"

#include <stdbool.h>
#include <stdlib.h>

enum { FEWEST_FOR_DOTS = 16, DOTS = 4 };

typedef struct {
    tap_groups groups;   // for rows
    size_t start, count; // for dot products: where the taps lie in the window
    real *taps;          // and one for each real there
} phase;

typedef struct {
    size_t pop, peek, push;
    size_t chunk;      // firings whose rows fit the nearest cache
    size_t row_length; // in items
    phase phases[];
} polyphase;

static inline bool uses_dots(const polyphase *bank)
{
    return bank->pop >= FEWEST_FOR_DOTS;
}

// ---- Setting up ----

// One output of a firing: the sum of taps[i * step] * window[start + i], for i below `count`.
typedef struct {
    const double *taps;
    size_t count, step, start;
} phase_taps;

static inline void polyphase_free(polyphase *bank)
{
    for (size_t i = 0; i < bank->push; ++i) {
        free(bank->phases[i].groups.all);
        free(bank->phases[i].taps);
    }
    free(bank);
}

static inline bool prepare_rows(const polyphase *bank, phase *self, const phase_taps *given)
{
    term *terms = calloc(given->count + 1, sizeof *terms);
    for (size_t i = 0, at = given->start; terms && i < given->count; ++i, ++at)
        terms[i] = (term){.offset = at % bank->pop * bank->row_length + at / bank->pop,
                          .tap = given->taps[i * given->step]};
    const bool is_ready = terms && group_terms(&self->groups, terms, given->count, 1);
    free(terms);
    return is_ready;
}

static inline bool prepare_dots(phase *self, const phase_taps *given)
{
    *self =
        (phase){.start = given->start, .count = given->count, .taps = calloc(given->count + 1, sizeof(item))};
    for (size_t i = 0; self->taps && i < given->count * PARTS; ++i)
        self->taps[i] = (real)given->taps[i / PARTS * given->step];
    return self->taps != NULL;
}

// NULL without the memory.
static inline polyphase *polyphase_new(size_t pop, size_t peek, const phase_taps *phases, size_t push)
{
    polyphase *bank = calloc(1, sizeof *bank + push * sizeof(phase));
    if (!bank)
        return NULL;
    const size_t tile = WIDE_TILE * VECTOR_ITEMS;
    const size_t line = 64 / sizeof(item);
    *bank = (polyphase){.pop = pop, .peek = peek, .push = push};
    bank->chunk = tile * divide_up(CHUNK_BYTES / sizeof(item), tile * (pop + push));
    // An odd number of cache lines, or the rows would crowd into a few of the cache's sets.
    bank->row_length = (divide_up(bank->chunk + peek / pop, line) | 1) * line;

    for (size_t i = 0; i < push; ++i) {
        phase *each = &bank->phases[i];
        if (!(uses_dots(bank) ? prepare_dots(each, &phases[i]) : prepare_rows(bank, each, &phases[i]))) {
            polyphase_free(bank);
            return NULL;
        }
    }
    return bank;
}

// ---- Running ----

static inline size_t items_in_rows(const polyphase *bank)
{
    return divide_up(bank->pop, SQUARE) * SQUARE * bank->row_length;
}

// The size of the memory that one call of polyphase_run needs to itself.
static inline size_t polyphase_workspace(const polyphase *bank)
{
    return sizeof(item) * (uses_dots(bank) ? 1 : items_in_rows(bank) + bank->chunk);
}

static inline void dot_products(const real *const windows[DOTS], const real *taps, size_t count,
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

static inline void run_dots(const polyphase *bank, const item *in, item *out, size_t n)
{
    for (size_t first = 0; first < n; first += DOTS) {
        const size_t count = smaller(DOTS, n - first);
        for (size_t p = 0; p < bank->push; ++p) {
            const phase *self = &bank->phases[p];
            const real *windows[DOTS];
            item sums[DOTS];
            for (size_t i = 0; i < DOTS; ++i)
                windows[i] = (const real *)(in + (first + smaller(i, count - 1)) * bank->pop + self->start);
            dot_products(windows, self->taps, self->count * PARTS, sums);
            for (size_t i = 0; i < count; ++i)
                out[(first + i) * bank->push + p] = sums[i];
        }
    }
}

// The last tile overlaps the one before it. For less than a wide tile, the rows must still be that long.
static void filter_rows(const tap_groups *groups, const item *rows, item *out, size_t count)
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

static inline void run_chunk(const polyphase *bank, const item *in, item *out, size_t n, item *workspace)
{
    const item *rows = in;
    if (bank->pop > 1 || n < WIDE_TILE * VECTOR_ITEMS) {
        deal(in, (n - 1) * bank->pop + bank->peek, workspace, bank->pop, bank->row_length);
        rows = workspace;
    }
    if (bank->push == 1) {
        filter_rows(&bank->phases[0].groups, rows, out, n);
        return;
    }
    item *results = workspace + items_in_rows(bank);
    for (size_t p = 0; p < bank->push; ++p) {
        filter_rows(&bank->phases[p].groups, rows, results, n);
        for (size_t i = 0; i < n; ++i)
            out[i * bank->push + p] = results[i];
    }
}

static inline void polyphase_run(const polyphase *bank, const item *in, item *out, size_t n, void *workspace)
{
    if (uses_dots(bank)) {
        run_dots(bank, in, out, n);
        return;
    }
    const size_t chunk = bank->pop == 1 && bank->push == 1 ? n : bank->chunk;
    for (size_t first = 0; first < n; first += chunk)
        run_chunk(bank, in + first * bank->pop, out + first * bank->push, smaller(chunk, n - first),
                  workspace);
}
