// The FFT of a size that has only small prime factors, by the four-step method.
//
// The frame is read as a table. Its columns are transformed, each point is multiplied by a twiddle, the table
// is transposed, and its columns are transformed again. Neighbouring columns fill a vector, and their passes
// are in Stockham's form, which needs no bit reversal. A small frame has eight rows, so that one pass makes
// the first three steps. A large one is a square, of which a strip of columns at a time stays in the nearest
// cache.
#pragma once

#include "butterflies.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST_PASSES = 16, FUSED_ROWS = 8 };
enum { STRIP = 128 / sizeof(point), LARGEST_WHOLE = (64 << 10) / sizeof(point) };

// The transforms of `width` neighbouring columns.
typedef struct {
    size_t width, count;
    fft_pass passes[MOST_PASSES];
    twiddle *twiddles;
} column_plan;

typedef struct {
    size_t size, rows, columns;
    size_t buffer; // points in each of the two buffers that passes alternate between
    column_plan before, after;
    void *twiddles; // those between the two steps in the order of their use: factors if fused, else points
    point turn;
} fft_plan;

// ---- Planning ----

DSP_SETUP double _Complex root_of_unity(double direction, size_t power, size_t order)
{
    const double angle = direction * 2 * M_PI * (double)(power % order) / (double)order;
    return __builtin_complex(cos(angle), sin(angle));
}

// Gives the entries of a DFT's matrix in one row, from `column` on.
DSP_SETUP vector roots_of_unity(double direction, double scale, size_t row, size_t column, size_t order)
{
    point roots[POINTS];
    for (size_t i = 0; i < POINTS; ++i)
        roots[i] = scale * root_of_unity(direction, row * (column + i), order);
    return load(roots);
}

DSP_SETUP twiddle twiddle_of(double direction, size_t power, size_t order)
{
    const point root = root_of_unity(direction, power, order);
    return (twiddle){__builtin_complex(-__imag__ root, __imag__ root), __real__ root};
}

// The radix of the next pass for a transform of this length, or 0 if its factors are too large. The last pass
// has no twiddles, so the eights are left for the end.
DSP_SETUP size_t next_radix(size_t length)
{
    const int twos = __builtin_ctzl(length);
    if (twos % 3 != 0)
        return twos == 1 ? 2 : 4;
    for (size_t radix = 3; radix <= LARGEST_RADIX; radix += 2)
        if (length % radix == 0)
            return radix;
    return twos > 0 ? 8 : 0;
}

// The rows of the table for a frame of this size, or 0 if it has no plan.
DSP_SETUP size_t fft_rows(size_t size)
{
    for (size_t left = size; left > 1; left /= next_radix(left))
        if (next_radix(left) == 0)
            return 0;
    if (size <= LARGEST_WHOLE && size % FUSED_ROWS == 0 && size / FUSED_ROWS >= larger(POINTS, 2))
        return FUSED_ROWS;
    // Rows that fill whole vectors waste no lanes, which is worth a table that is far from square.
    size_t best = 0, best_whole = 0;
    for (size_t rows = larger(POINTS, 2); rows * rows <= size; ++rows) {
        best = size % rows == 0 ? rows : best;
        best_whole = size % rows == 0 && rows % POINTS == 0 ? rows : best_whole;
    }
    return 4 * best_whole >= best ? best_whole : best;
}

// A pitch is the distance from row to row. False without the memory.
DSP_SETUP bool plan_columns(column_plan *self, size_t length, size_t in_pitch, size_t out_pitch,
                            real direction, fft_pass_choice *choose)
{
    const size_t width = self->width;
    twiddle *next = self->twiddles = calloc(length + MOST_PASSES * LARGEST_RADIX, sizeof *next);
    for (size_t done = 1; next && done < length; in_pitch = width) {
        const size_t radix = next_radix(length / done), left = length / done / radix;
        fft_pass *pass = &self->passes[self->count++];
        *pass = (fft_pass){.run = choose(radix),
                           .radix = radix,
                           .blocks = left,
                           .count = done * width,
                           .in_block = done * in_pitch,
                           .out_block = done * radix * width,
                           .in_leg = done * left * in_pitch,
                           .out_leg = done * (left > 1 ? width : out_pitch),
                           .twiddles = left > 1 ? next + radix : NULL,
                           .roots = next,
                           .turn = __builtin_complex(-direction, direction)};
        if (left == 1 && out_pitch != width) {
            pass->blocks = done;
            pass->count = width;
            pass->in_block = in_pitch;
            pass->out_block = out_pitch;
        }
        for (size_t power = 0; power < radix; ++power)
            *next++ = twiddle_of(direction, power, radix);
        for (size_t i = 0; i < left * (radix - 1); ++i)
            *next++ = twiddle_of(direction, i / (radix - 1) * (i % (radix - 1) + 1), left * radix);
        done *= radix;
    }
    return next != NULL;
}

DSP_INLINE bool is_fused(const fft_plan *self)
{
    return self->rows == FUSED_ROWS && self->size <= LARGEST_WHOLE;
}

// A large table is bound by memory, so it keeps the shorter form.
DSP_INLINE vector *add_twiddles(const fft_plan *self, vector roots, vector *next)
{
    const factor expanded = as_factor(roots);
    *next++ = is_fused(self) ? expanded.same : roots;
    if (is_fused(self))
        *next++ = expanded.crossed;
    return next;
}

DSP_SETUP bool plan_twiddles(fft_plan *self, double direction, double scale)
{
    const size_t width = self->before.width, run = is_fused(self) ? FUSED_ROWS : POINTS;
    const size_t vectors =
        divide_up(self->columns, width) * divide_up(width, POINTS) * divide_up(self->rows, run) * run;
    vector *next = self->twiddles =
        aligned_alloc(sizeof(vector), vectors * (is_fused(self) ? sizeof(factor) : sizeof(vector)));
    for (size_t strip = 0; next && strip < self->columns; strip = next_run(strip, width, self->columns))
        for (size_t column = 0; column < width; column = next_run(column, POINTS, width))
            for (size_t row = 0; row < self->rows; row = next_run(row, run, self->rows))
                for (size_t i = row; i < row + run; ++i)
                    next = add_twiddles(self, roots_of_unity(direction, scale, i, strip + column, self->size),
                                        next);
    return next != NULL;
}

DSP_SETUP void fft_plan_release(fft_plan *self)
{
    free(self->before.twiddles);
    free(self->after.twiddles);
    free(self->twiddles);
}

// `direction` is the sign of the exponent, and fft_rows(size) must not be 0. False without the memory; the
// plan is to be released either way.
DSP_SETUP bool fft_plan_init(fft_plan *self, size_t size, real direction, double scale,
                             fft_pass_choice *choose)
{
    const size_t rows = fft_rows(size), columns = size / rows;
    const bool is_whole = size <= LARGEST_WHOLE;
    *self = (fft_plan){.size = size,
                       .rows = rows,
                       .columns = columns,
                       .before.width = is_whole ? columns : smaller(STRIP, columns),
                       .after.width = is_whole ? rows : smaller(STRIP, rows),
                       .turn = __builtin_complex(-direction, direction)};
    // The spare lines keep a pass from loading and storing at addresses that the CPU takes for the same.
    self->buffer = divide_up(larger(rows * self->before.width, columns * self->after.width), 8) * 8 + 40;
    return plan_columns(&self->before, rows, columns, self->before.width, direction, choose) &&
           plan_columns(&self->after, columns, rows, rows, direction, choose) &&
           plan_twiddles(self, direction, scale);
}

// ---- Running ----

// How many points of memory one call of fft_run needs to itself.
static inline size_t fft_workspace(const fft_plan *self)
{
    return 2 * self->buffer + divide_up(self->size, 8) * 8;
}

// The passes write to `first` and `second` in turn, and the last one to `out` unless that is NULL. Gives the
// result's place.
DSP_INLINE const point *transform_columns(const column_plan *self, const point *in, point *out, point *first,
                                          point *second)
{
    for (size_t i = 0; i < self->count; ++i) {
        point *to = out && i + 1 == self->count ? out : i % 2 == 0 ? first : second;
        self->passes[i].run(&self->passes[i], in, to);
        in = to;
    }
    return in;
}

DSP_INLINE void store_transposed(vector square[POINTS], point *out, size_t pitch)
{
    transpose_points(square);
    DSP_UNROLLED
    for (int i = 0; i < POINTS; ++i)
        store(out + i * pitch, square[i]);
}

DSP_INLINE void first_three_steps(const fft_plan *self, const point *in, point *out)
{
    const size_t columns = self->columns;
    const vector turn = broadcast_point(&self->turn);
    const factor *by = self->twiddles;
    for (size_t column = 0; column < columns; column = next_run(column, POINTS, columns), by += FUSED_ROWS) {
        vector y[FUSED_ROWS];
        dft_of_eight(in + column, columns, turn, y);
        DSP_UNROLLED
        for (int row = 0; row < FUSED_ROWS; row += POINTS) {
            DSP_UNROLLED
            for (int i = 0; i < POINTS; ++i)
                y[row + i] = row + i == 0 ? y[0] * by[0].same : times(y[row + i], by[row + i]);
            store_transposed(y + row, out + column * FUSED_ROWS + row, FUSED_ROWS);
        }
    }
}

// Gives the twiddles of the next strip.
DSP_INLINE const vector *twiddle_and_transpose(const point *strip, size_t rows, size_t width,
                                               const vector *by, point *out)
{
    for (size_t column = 0; column < width; column = next_run(column, POINTS, width)) {
        for (size_t row = 0; row < rows; row = next_run(row, POINTS, rows)) {
            vector square[POINTS];
            DSP_UNROLLED
            for (int i = 0; i < POINTS; ++i)
                square[i] = times(load(strip + (row + i) * width + column), as_factor(*by++));
            store_transposed(square, out + column * rows + row, rows);
        }
    }
    return by;
}

// `in` may be `out`.
DSP_OUTLINED void fft_run(const fft_plan *self, const point *in, point *out, point *work)
{
    point *first = work, *second = work + self->buffer, *table = work + 2 * self->buffer;
    if (is_fused(self)) {
        // With `out` as one of the two buffers, less of the cache is needed.
        const bool is_odd = self->after.count % 2 == 1;
        point *other = is_odd || in != out ? out : second;
        first_three_steps(self, in, is_odd ? first : other);
        transform_columns(&self->after, is_odd ? first : other, out, is_odd ? other : first,
                          is_odd ? first : other);
        return;
    }
    const vector *by = self->twiddles;
    for (size_t at = 0; at < self->columns; at = next_run(at, self->before.width, self->columns))
        by = twiddle_and_transpose(transform_columns(&self->before, in + at, NULL, first, second), self->rows,
                                   self->before.width, by, table + at * self->rows);
    for (size_t at = 0; at < self->rows; at = next_run(at, self->after.width, self->rows))
        transform_columns(&self->after, table + at, out + at, first, second);
}
