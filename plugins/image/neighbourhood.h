// Slides a window of rows down a picture that is extended beyond its edges, and filters through it. Only that
// window is held as floats, so it stays in the cache. The kernel's file first names `kernel` and `item`.
#pragma once

#include "rows.h"

enum { MOST_TAPS_A_SIDE = 2001 };

typedef enum edge_mode { EDGE_NEAREST, EDGE_REFLECT, EDGE_MIRROR, EDGE_WRAP, EDGE_ZERO } edge_mode;

typedef struct neighbourhood {
    size_t columns, rows;
    size_t left, above; // So many of them lie before the pixel itself.
    bool weighs_by_alpha;

    // open_neighbourhood sets the rest.
    const item *in;
    picture_size size;
    edge_mode edges;
    size_t room;
    float *ring, *spare[2];
    term *terms;
} neighbourhood;

static inline void open_neighbourhood(const kernel *k, neighbourhood *self, const item *in, picture_size size)
{
    static const char *const names[] = {"nearest", "reflect", "mirror", "wrap", "zero"};
    self->in = in;
    self->size = size;
    self->edges = EDGE_NEAREST;
    while (strcmp(names[self->edges], k->params.edges) != 0)
        ++self->edges;
    self->room = row_room((size.width + self->columns - 1) * size.channels);
    const size_t floats = (self->rows + 2) * self->room;
    self->ring = danbi_scratch(k, floats * sizeof(float) + self->rows * self->columns * sizeof(term), NULL);
    self->spare[0] = self->ring + self->rows * self->room;
    self->spare[1] = self->spare[0] + self->room;
    self->terms = (term *)(self->ring + floats);
}

// Gives the place inside a side of this length that stands for `place`, or -1 for a zero.
static inline ptrdiff_t place_inside(ptrdiff_t place, ptrdiff_t length, edge_mode edges)
{
    if (place >= 0 && place < length)
        return place;
    if (edges == EDGE_ZERO)
        return -1;
    if (edges == EDGE_NEAREST || length == 1)
        return place < 0 ? 0 : length - 1;
    const ptrdiff_t period = edges == EDGE_WRAP ? length : 2 * length - (edges == EDGE_MIRROR ? 2 : 0);
    place = (place % period + period) % period;
    return place < length ? place : period - place - (edges == EDGE_REFLECT);
}

// Rows are numbered in the extended picture, so those of the output's row `y` start at `y`.
static inline float *held_row(const neighbourhood *self, size_t number)
{
    return self->ring + number % self->rows * self->room;
}

static inline void load_extended_row(const neighbourhood *self, size_t number, float *row)
{
    const ptrdiff_t width = self->size.width, left = self->left, channels = self->size.channels;
    const ptrdiff_t y = place_inside((ptrdiff_t)(number - self->above), self->size.height, self->edges);
    if (y < 0) {
        memset(row, 0, self->room * sizeof *row);
        return;
    }
    row += left * channels;
    load_row(row, self->in + y * width * channels, width, channels, self->weighs_by_alpha);
    for (ptrdiff_t i = 0; i + 1 < (ptrdiff_t)self->columns; ++i) {
        const ptrdiff_t x = i < left ? i - left : i - left + width;
        const ptrdiff_t inside = place_inside(x, width, self->edges);
        for (ptrdiff_t c = 0; c < channels; ++c)
            row[x * channels + c] = inside < 0 ? 0 : row[inside * channels + c];
    }
}

// Taps are an impulse response, so the last one meets the first pixel of the neighbourhood.
typedef struct linear_filter {
    const double *across; // If this is not NULL, each row is first filtered by it.
    const double *grid;   // This has a tap for each row after `across`, and else `columns` for each.
    float gain, offset;
} linear_filter;

// Adds a term for each tap but those of 0, which must not spread a NaN.
static inline term *list_terms(term *next, const float *row, const double *taps, size_t count,
                               size_t channels)
{
    for (size_t i = 0; i < count; ++i)
        if (taps[count - 1 - i] != 0)
            *next++ = (term){row + i * channels, (float)taps[count - 1 - i]};
    return next;
}

static inline void convolve_picture(const neighbourhood *self, const linear_filter *filter, item *out)
{
    const size_t channels = self->size.channels, length = self->size.width * channels;
    const size_t grid_columns = filter->across ? 1 : self->columns;
    float *extended = self->spare[0], *sums = self->spare[1];
    for (size_t number = 0; number + 1 < self->size.height + self->rows; ++number) {
        load_extended_row(self, number, filter->across ? extended : held_row(self, number));
        if (filter->across) {
            const term *end = list_terms(self->terms, extended, filter->across, self->columns, channels);
            sum_terms(held_row(self, number), self->terms, end - self->terms, length);
        }
        if (number + 1 < self->rows)
            continue;
        term *end = self->terms;
        for (size_t i = self->rows; i-- > 0;)
            end = list_terms(end, held_row(self, number - i), filter->grid + i * grid_columns, grid_columns,
                             channels);
        sum_terms(sums, self->terms, end - self->terms, length);
        if (self->weighs_by_alpha)
            unweigh_row(sums, self->size.width, channels);
        store_row(out + (number + 1 - self->rows) * length, sums, length, filter->gain, filter->offset);
    }
}
