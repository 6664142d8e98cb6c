// Runs recursive filters, in double precision and in the transposed direct form II.
//
// Each output waits for the last, so the speed comes from running several sections side by side, with their
// memory in registers. The two parts of a complex item share a vector.
#pragma once

#include "vector.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef double sample __attribute__((vector_size(16)));

enum { RECURSION_BLOCK = 256, MOST_SIDE_BY_SIDE = 4 };

// A chain of `count` filters of one order, at least 2.
typedef struct {
    size_t count, order;
    double *b, *a; // order + 1 of each for each filter; a[0] is 1
    sample memory[];
} recursion;

// Every coefficient starts at 0. NULL without the memory; free() releases it.
static inline recursion *recursion_new(size_t count, size_t order)
{
    const size_t coefficients = count * (order + 1);
    recursion *self =
        calloc(1, sizeof *self + count * order * sizeof(sample) + 2 * coefficients * sizeof(double));
    if (!self)
        return NULL;
    double *b = (double *)(self->memory + count * order);
    *self = (recursion){.count = count, .order = order, .b = b, .a = b + coefficients};
    return self;
}

// (b0 + b1 / z) / (1 + a1 / z)
static inline recursion *first_order(double b0, double b1, double a1)
{
    recursion *self = recursion_new(1, 2);
    if (self) {
        memcpy(self->b, (double[]){b0, b1}, 2 * sizeof(double));
        memcpy(self->a, (double[]){1, a1}, 2 * sizeof(double));
    }
    return self;
}

DSP_INLINE sample advance(const double *b, const double *a, sample *memory, size_t order, sample x)
{
    const sample y = b[0] * x + memory[0];
    for (size_t i = 1; i < order; ++i)
        memory[i - 1] = (b[i] * x + memory[i]) - a[i] * y;
    memory[order - 1] = b[order] * x - a[order] * y;
    return y;
}

DSP_INLINE void run_sections(recursion *self, size_t first, size_t count, sample *samples, size_t n)
{
    sample memory[2 * MOST_SIDE_BY_SIDE];
    memcpy(memory, self->memory + 2 * first, 2 * count * sizeof(sample));
    const double *b = self->b + 3 * first, *a = self->a + 3 * first;
    for (size_t i = 0; i < n; ++i) {
        sample x = samples[i];
        for (size_t section = 0; section < count; ++section)
            x = advance(b + 3 * section, a + 3 * section, memory + 2 * section, 2, x);
        samples[i] = x;
    }
    memcpy(self->memory + 2 * first, memory, 2 * count * sizeof(sample));
}

static inline void run_block(recursion *self, sample *samples, size_t n)
{
    for (size_t done = 0; done < self->count;) {
        const size_t left = self->count - done;
        if (self->order > 2) {
            const size_t at = done * (self->order + 1);
            for (size_t i = 0; i < n; ++i)
                samples[i] = advance(self->b + at, self->a + at, self->memory + done * self->order,
                                     self->order, samples[i]);
            done += 1;
        } else if (left >= MOST_SIDE_BY_SIDE) {
            run_sections(self, done, MOST_SIDE_BY_SIDE, samples, n);
            done += MOST_SIDE_BY_SIDE;
        } else if (left >= 2) {
            run_sections(self, done, 2, samples, n);
            done += 2;
        } else {
            run_sections(self, done, 1, samples, n);
            done += 1;
        }
    }
}

// In silence the memory would sink into denormal numbers, which are slow, and stay there.
static inline void forget_traces(recursion *self)
{
    for (size_t i = 0; i < self->count * self->order; ++i)
        for (int part = 0; part < 2; ++part)
            if (fabs(self->memory[i][part]) < 1e-290)
                self->memory[i][part] = 0;
}

// `first` is the number of in[0] in the stream, which fixes where blocks end.
static inline void recursion_run(recursion *self, uint64_t first, const item *in, item *out, size_t n)
{
    sample samples[RECURSION_BLOCK];
    for (size_t done = 0, count = 0; done < n; done += count) {
        const size_t place = (first + done) % RECURSION_BLOCK;
        count = smaller(RECURSION_BLOCK - place, n - done);
        if (place == 0)
            forget_traces(self);
        for (size_t i = 0; i < count; ++i)
            samples[i] = (sample){__real__ in[done + i], __imag__ in[done + i]};
        run_block(self, samples, count);
        for (size_t i = 0; i < count; ++i)
            out[done + i] = (item)__builtin_complex(samples[i][0], samples[i][1]);
    }
}

// `fire` and `finish` of a kernel whose `init` leaves a recursion in its state.
#define DEFINE_RECURSIVE_KERNEL(function)                                                                    \
    danbi_status function##_fire(const function##_kernel *k, size_t n)                                       \
    {                                                                                                        \
        recursion_run(k->state, k->first, k->in, k->out, n);                                                 \
        return DANBI_OK;                                                                                     \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_finish(const function##_kernel *k)                                               \
    {                                                                                                        \
        free(k->state);                                                                                      \
        return DANBI_OK;                                                                                     \
    }
