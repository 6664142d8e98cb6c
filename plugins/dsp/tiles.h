// The inner loop of the FIR kernels, tiled to fill sixteen vector registers.
//
// Every output adds its products in the same order, whichever tile and lane it falls into.
#pragma once

#include "vector.h"

#include <stdbool.h>
#include <stdlib.h>

// A tile has this many vectors of sums. With fewer than eight, the multipliers would wait for their results.
enum { NARROW_TILE = 8, WIDE_TILE = 10 };
enum { LARGEST_GROUP = 4, CHUNK_BYTES = 16 << 10 };

// Output n is the sum of tap * rows[n + offset] over the terms.
typedef struct {
    size_t offset;
    double tap;
    size_t lane; // set by group_terms
} term;

// Terms that lie as far apart as a tile's vectors do, so that one load serves them all.
typedef struct {
    size_t offset;
    real taps[LARGEST_GROUP];
} tap_group;

typedef struct {
    tap_group *all;                      // the larger ones first
    const tap_group *end[LARGEST_GROUP]; // where those of 1, 2, ... taps end
} tap_groups;

static inline int by_lane_then_offset(const void *first, const void *second)
{
    const term *a = first, *b = second;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// Prepares the terms for tiles that take every `stride`th vector. False without the memory.
DSP_SETUP bool group_terms(tap_groups *groups, term *terms, size_t count, size_t stride)
{
    const size_t apart = stride * VECTOR_ITEMS;
    for (size_t i = 0; i < count; ++i)
        terms[i].lane = terms[i].offset % apart;
    qsort(terms, count, sizeof *terms, by_lane_then_offset);

    tap_group *next = groups->all = calloc(count + 1, sizeof *next);
    for (size_t wanted = LARGEST_GROUP; next && wanted > 0; --wanted) {
        for (size_t i = 0, size = 0; i < count; i += size) {
            tap_group group = {.offset = terms[i].offset};
            const size_t most = smaller(LARGEST_GROUP, count - i);
            for (size = 0; size < most && terms[i + size].offset == group.offset + size * apart; ++size)
                group.taps[size] = (real)terms[i + size].tap;
            if (size == wanted)
                *next++ = group;
        }
        groups->end[wanted - 1] = next;
    }
    return next != NULL;
}

// The narrow one, unless that would take more tiles to cover `count` items.
DSP_INLINE size_t tile_width(size_t count, size_t items_per_sum)
{
    const size_t sums = divide_up(count, items_per_sum);
    return divide_up(sums, NARROW_TILE) == divide_up(sums, WIDE_TILE) ? NARROW_TILE : WIDE_TILE;
}

DSP_INLINE void add_group(vector *sums, int width, int stride, const tap_group *group, int size,
                          const item *rows)
{
    const item *row = rows + group->offset;
    vector taps[LARGEST_GROUP] = {0};
    DSP_UNROLLED
    for (int tap = 0; tap < LARGEST_GROUP; ++tap)
        if (tap < size)
            taps[tap] = broadcast(group->taps[tap]);
    DSP_UNROLLED
    for (int i = 0; i < WIDE_TILE + LARGEST_GROUP - 1; ++i) {
        const vector x = i < width + size - 1 ? load_once(row + i * stride * VECTOR_ITEMS) : (vector){0};
        DSP_UNROLLED
        for (int tap = LARGEST_GROUP - 1; tap >= 0; --tap)
            if (tap < size && tap <= i && i - tap < width)
                sums[i - tap] = multiply_add(sums[i - tap], taps[tap], x);
    }
}

DSP_INLINE void fill_tile(const tap_groups *groups, int width, int stride, const item *rows, item *out)
{
    vector sums[WIDE_TILE] = {0};
    const tap_group *group = groups->all;
    for (; group != groups->end[3]; ++group)
        add_group(sums, width, stride, group, 4, rows);
    for (; group != groups->end[2]; ++group)
        add_group(sums, width, stride, group, 3, rows);
    for (; group != groups->end[1]; ++group)
        add_group(sums, width, stride, group, 2, rows);
    for (; group != groups->end[0]; ++group)
        add_group(sums, width, stride, group, 1, rows);
    DSP_UNROLLED
    for (int i = 0; i < WIDE_TILE; ++i)
        if (i < width)
            store(out + i * VECTOR_ITEMS, sums[i]);
}

// Computes every `stride`th vector of outputs, and writes `width` of them side by side.
DSP_INLINE void filter_tile(const tap_groups *groups, size_t width, int stride, const item *rows, item *out)
{
    if (width == NARROW_TILE)
        fill_tile(groups, NARROW_TILE, stride, rows, out);
    else
        fill_tile(groups, WIDE_TILE, stride, rows, out);
}
