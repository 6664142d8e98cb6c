// The DFT of any size. One with only small prime factors is an FFT, and a tiny one a product with a matrix.
// Any other becomes a convolution with a chirp (Bluestein's method), which two longer FFTs compute.
#pragma once

#include "fft_plan.h"

enum { LARGEST_MATRIX = 24 };

typedef struct {
    size_t size;
    fft_plan fft;
    factor *matrix;          // for each vector of outputs, the factors of each input
    point *chirp, *response; // of the convolution
} dft;

DSP_SETUP bool plan_matrix(dft *self, double direction, double scale)
{
    const size_t count = divide_up(self->size, POINTS) * self->size;
    self->matrix = aligned_alloc(sizeof(factor), count * sizeof(factor));
    for (size_t i = 0; self->matrix && i < count; ++i)
        self->matrix[i] =
            as_factor(roots_of_unity(direction, scale, i % self->size, i / self->size * POINTS, self->size));
    return self->matrix != NULL;
}

// The least size from `least` up whose FFT is among the fastest.
DSP_SETUP size_t fast_size(size_t least)
{
    size_t best = SIZE_MAX;
    for (const size_t *odd = (const size_t[]){1, 3, 5, 9, 25, 0}; *odd; ++odd) {
        size_t size = 32 * *odd;
        while (size < least)
            size *= 2;
        best = smaller(best, size);
    }
    return best;
}

DSP_SETUP bool plan_chirp(dft *self, double direction, double scale)
{
    const size_t size = self->size, padded = fast_size(2 * size - 1);
    if (!fft_plan_init(&self->fft, padded, -1, 1, pass_of_any))
        return false;
    self->chirp = calloc(size + POINTS, sizeof(point));
    self->response = calloc(padded, sizeof(point));
    point *work = calloc(fft_workspace(&self->fft), sizeof(point));
    const bool has_memory = self->chirp && self->response && work;
    for (size_t i = 0; has_memory && i < size; ++i) {
        const double _Complex root = root_of_unity(direction, i * i, 2 * size);
        self->chirp[i] = root;
        self->response[i] = self->response[(padded - i) % padded] = ~root * (scale / (double)padded);
    }
    if (has_memory)
        fft_run(&self->fft, self->response, self->response, work);
    free(work);
    return has_memory;
}

DSP_SETUP void dft_free(dft *self)
{
    fft_plan_release(&self->fft);
    free(self->matrix);
    free(self->chirp);
    free(self->response);
    free(self);
}

// `direction` is the sign of the exponent. NULL without the memory.
DSP_SETUP dft *dft_new(size_t size, real direction, double scale)
{
    dft *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->size = size;
    if (fft_rows(size) > 0       ? fft_plan_init(&self->fft, size, direction, scale, pass_of_any)
        : size <= LARGEST_MATRIX ? plan_matrix(self, direction, scale)
                                 : plan_chirp(self, direction, scale))
        return self;
    dft_free(self);
    return NULL;
}

// How many points of memory one call of dft_run needs to itself.
static inline size_t dft_workspace(const dft *self)
{
    return self->matrix ? 0 : fft_workspace(&self->fft) + (self->chirp ? self->fft.size : 0);
}

// A last vector that is not whole is stored point by point.
DSP_INLINE void store_points(point *out, vector value, size_t count)
{
    if (count >= POINTS) {
        store(out, value);
        return;
    }
    DSP_UNROLLED
    for (size_t i = 0; i + 1 < POINTS; ++i)
        if (i < count)
            out[i] = __builtin_complex(value[2 * i], value[2 * i + 1]);
}

DSP_INLINE void multiply_by_matrix(const dft *self, const point *in, point *out)
{
    const factor *by = self->matrix;
    for (size_t done = 0; done < self->size; done += POINTS) {
        factor sums = {0};
        for (size_t i = 0; i < self->size; ++i, ++by) {
            const vector x = broadcast_point(in + i);
            sums.same = multiply_add(sums.same, x, by->same);
            sums.crossed = multiply_add(sums.crossed, swap_parts(x), by->crossed);
        }
        store_points(out + done, sums.same + sums.crossed, self->size - done);
    }
}

// An FFT between two swaps of the parts is its own inverse, so one plan serves both ways.
DSP_INLINE void convolve_with_chirp(const dft *self, const point *in, point *out, point *work)
{
    const size_t size = self->size, padded = self->fft.size;
    point *frame = work;
    work += padded;
    for (size_t i = 0; i < size; i = next_run(i, POINTS, size))
        store(frame + i, times(load(in + i), as_factor(load(self->chirp + i))));
    memset(frame + size, 0, (padded - size) * sizeof *frame);
    fft_run(&self->fft, frame, frame, work);
    for (size_t i = 0; i < padded; i += POINTS)
        store(frame + i, swap_parts(times(load(frame + i), as_factor(load(self->response + i)))));
    fft_run(&self->fft, frame, frame, work);
    for (size_t i = 0; i < size; i = next_run(i, POINTS, size))
        store(out + i, times(swap_parts(load(frame + i)), as_factor(load(self->chirp + i))));
}

// Transforms `count` frames that follow each other. `in` and `out` are apart.
DSP_OUTLINED void dft_run(const dft *self, const point *in, point *out, size_t count, point *work)
{
    for (; count > 0; --count, in += self->size, out += self->size) {
        if (self->matrix)
            multiply_by_matrix(self, in, out);
        else if (self->chirp)
            convolve_with_chirp(self, in, out, work);
        else
            fft_run(&self->fft, in, out, work);
    }
}
