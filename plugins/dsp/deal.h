// Deals a stream into rows, which turns a filter with decimation into several without.
#pragma once

#include "vector.h"

// Shuffles are cheap within 16 bytes, so items are moved in squares of that width.
typedef float quad __attribute__((vector_size(16)));
enum { SQUARE = sizeof(quad) / sizeof(item) };

DSP_INLINE void transpose_square(const item *from, size_t from_step, item *to, size_t to_step)
{
    quad q[4] = {0};
    for (int i = 0; i < SQUARE; ++i)
        memcpy(&q[i], from + i * from_step, sizeof(quad));
    if (SQUARE == 4) {
        const quad a = q[0], b = q[1], c = q[2], d = q[3];
        q[0] = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        q[1] = __builtin_shufflevector(c, d, 0, 4, 1, 5);
        q[2] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
        q[3] = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    }
    for (int i = 0; i + 1 < SQUARE; i += 2) {
        const quad a = q[i], b = q[i + 1];
        q[i] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
        q[i + 1] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    }
    for (int i = 0; i < SQUARE; ++i)
        memcpy(to + i * to_step, &q[i], sizeof(quad));
}

// Item i goes to row i % ways. Up to SQUARE - 1 rows after the last are overwritten too.
DSP_OUTLINED void deal(const item *in, size_t count, item *rows, size_t ways, size_t row_length)
{
    if (ways == 1) {
        memcpy(rows, in, count * sizeof *in);
        return;
    }
    const size_t columns = count < SQUARE ? 0 : (count - SQUARE) / ways / SQUARE * SQUARE;
    for (size_t row = 0; row < ways; row += SQUARE)
        for (size_t column = 0; column < columns; column += SQUARE)
            transpose_square(in + column * ways + row, ways, rows + row * row_length + column, row_length);
    for (size_t column = columns, i = columns * ways; i < count; ++column)
        for (size_t row = 0; row < ways && i < count; ++row)
            rows[row * row_length + column] = in[i++];
}

// Gives the length for rows of at least `count` items: an odd number of cache lines, or the rows would crowd
// into a few of the cache's sets.
static inline size_t row_length_for(size_t count)
{
    const size_t line = 64 / sizeof(item);
    return (divide_up(count, line) | 1) * line;
}

// How many items `deal` may write.
static inline size_t room_to_deal(size_t ways, size_t row_length)
{
    return (ways == 1 ? 1 : divide_up(ways, SQUARE) * SQUARE) * row_length;
}
