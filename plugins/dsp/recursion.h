// Runs recursive filters, in double precision and in the transposed direct form II.
//
// Each output waits for the last, so the speed comes from running several sections side by side, with their
// memory in registers. Two channels, or the two parts of a complex item, share a vector.
#pragma once

#include "design/iir_design.h"
#include "vector.h"

#include <danbi/kernel.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef double sample __attribute__((vector_size(16)));
typedef int64_t sample_mask __attribute__((vector_size(16)));

enum { RECURSION_BLOCK = 256, MOST_SIDE_BY_SIDE = 4 };

// A chain of `count` filters of one order, at least 2, with a memory for each pair of a frame's reals.
typedef struct {
    size_t count, order, reals;
    double *b, *a; // order + 1 of each for each filter; a[0] is 1
    bool has_overflowed;
    sample memory[];
} recursion;

// Every coefficient starts at 0. NULL without the memory; free() releases it.
static inline recursion *recursion_new(size_t count, size_t order, size_t channels)
{
    const size_t coefficients = count * (order + 1), memory = count * order * divide_up(channels * PARTS, 2);
    recursion *self = calloc(1, sizeof *self + memory * sizeof(sample) + 2 * coefficients * sizeof(double));
    if (!self)
        return NULL;
    double *b = (double *)(self->memory + memory);
    *self =
        (recursion){.count = count, .order = order, .reals = channels * PARTS, .b = b, .a = b + coefficients};
    return self;
}

DSP_SETUP void set_filter(recursion *self, size_t index, const double *b, size_t b_count, const double *a,
                          size_t a_count)
{
    for (size_t i = 0; i < b_count; ++i)
        self->b[index * (self->order + 1) + i] = b[i] / a[0];
    for (size_t i = 0; i < a_count; ++i)
        self->a[index * (self->order + 1) + i] = a[i] / a[0];
}

DSP_SETUP recursion *recursion_of(const iir_section *sections, size_t count, size_t channels)
{
    recursion *self = recursion_new(count, 2, channels);
    for (size_t i = 0; self && i < count; ++i)
        set_filter(self, i, sections[i].b, 3, sections[i].a, 3);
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

DSP_INLINE void run_sections(const recursion *self, sample *kept, size_t first, size_t count, sample *samples,
                             size_t n)
{
    sample memory[2 * MOST_SIDE_BY_SIDE];
    memcpy(memory, kept + 2 * first, 2 * count * sizeof(sample));
    const double *b = self->b + 3 * first, *a = self->a + 3 * first;
    for (size_t i = 0; i < n; ++i) {
        sample x = samples[i];
        for (size_t section = 0; section < count; ++section)
            x = advance(b + 3 * section, a + 3 * section, memory + 2 * section, 2, x);
        samples[i] = x;
    }
    memcpy(kept + 2 * first, memory, 2 * count * sizeof(sample));
}

static inline void run_block(const recursion *self, sample *memory, sample *samples, size_t n)
{
    for (size_t done = 0; done < self->count;) {
        const size_t left = self->count - done;
        if (self->order > 2) {
            const size_t at = done * (self->order + 1);
            for (size_t i = 0; i < n; ++i)
                samples[i] =
                    advance(self->b + at, self->a + at, memory + done * self->order, self->order, samples[i]);
            done += 1;
        } else if (left >= MOST_SIDE_BY_SIDE) {
            run_sections(self, memory, done, MOST_SIDE_BY_SIDE, samples, n);
            done += MOST_SIDE_BY_SIDE;
        } else if (left >= 2) {
            run_sections(self, memory, done, 2, samples, n);
            done += 2;
        } else {
            run_sections(self, memory, done, 1, samples, n);
            done += 1;
        }
    }
}

// In silence the memory would sink into denormal numbers, which are slow, and stay there.
static inline void forget_traces(recursion *self)
{
    for (size_t i = 0; i < self->count * self->order * divide_up(self->reals, 2); ++i)
        for (int part = 0; part < 2; ++part)
            if (fabs(self->memory[i][part]) < 1e-290)
                self->memory[i][part] = 0;
}

// Copies what is not finite in `count` frames from the input to the output.
DSP_SETUP void pass_round(const real *from, real *to, size_t count, size_t reals, size_t other)
{
    for (size_t frame = 0; frame < count * reals; frame += reals)
        for (size_t i = frame; i <= frame + other; ++i)
            if (!isfinite(from[i]))
                to[i] = from[i];
}

// `first` is the number of the first frame in the stream, which fixes where blocks end. A NaN or an infinity
// would stay in the memory for ever, so the filter takes it for 0, and it goes round to its own output alone.
static inline void recursion_run(recursion *self, uint64_t first, const item *in, item *out, size_t n)
{
    const size_t reals = self->reals;
    sample samples[RECURSION_BLOCK];
    for (size_t done = 0, count = 0; done < n; done += count) {
        const size_t place = (first + done) % RECURSION_BLOCK;
        count = smaller(RECURSION_BLOCK - place, n - done);
        if (place == 0)
            forget_traces(self);
        sample *memory = self->memory;
        for (size_t at = 0; at < reals; at += 2, memory += self->count * self->order) {
            const real *from = (const real *)in + done * reals + at;
            real *to = (real *)out + done * reals + at;
            const size_t other = at + 1 < reals ? 1 : 0; // a real without a partner fills both lanes
            sample_mask all_finite = {-1, -1};
            for (size_t i = 0; i < count; ++i) {
                const sample x = {from[i * reals], from[i * reals + other]};
                const sample_mask is_finite = x * 0 == 0;
                samples[i] = (sample)((sample_mask)x & is_finite);
                all_finite &= is_finite;
            }
            run_block(self, memory, samples, count);
            self->has_overflowed |= !isfinite(samples[count - 1][0]) || !isfinite(samples[count - 1][1]);
            for (size_t i = 0; i < count; ++i) {
                to[i * reals + other] = (real)samples[i][1];
                to[i * reals] = (real)samples[i][0];
            }
            if (!all_finite[0] || !all_finite[1])
                pass_round(from, to, count, reals, other);
        }
    }
}

// `self` takes on the coefficients of `next` and keeps its memory, unless an unstable filter has ruined that.
static inline void recursion_retune(recursion *self, const recursion *next)
{
    self->has_overflowed = false;
    memcpy(self->b, next->b, 2 * self->count * (self->order + 1) * sizeof(double));
    for (size_t i = 0; i < self->count * self->order * divide_up(self->reals, 2); ++i)
        for (int part = 0; part < 2; ++part)
            if (!isfinite(self->memory[i][part]))
                self->memory[i][part] = 0;
}

// All of a recursive kernel, given `design(k, &made)`. That leaves `made` NULL if it fails or has no memory.
#define DEFINE_RECURSIVE_KERNEL(function)                                                                    \
    static recursion *new_recursion(const function##_kernel *k)                                              \
    {                                                                                                        \
        recursion *made = NULL;                                                                              \
        if (design(k, &made) == DANBI_OK && !made)                                                           \
            danbi_fail(k, "out of memory");                                                                  \
        return made;                                                                                         \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        return (k->state = new_recursion(k)) ? DANBI_OK : DANBI_FAILED;                                      \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_check_change(const function##_kernel *k)                                         \
    {                                                                                                        \
        const recursion *self = k->state;                                                                    \
        recursion *next = new_recursion(k);                                                                  \
        danbi_status status = next ? DANBI_OK : DANBI_FAILED;                                                \
        if (next && self && (next->count != self->count || next->order != self->order))                      \
            status = danbi_fail(k, "a running filter keeps its order, so this needs a restart");             \
        free(next);                                                                                          \
        return status;                                                                                       \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_change(const function##_kernel *k, const function##_kernel *old)                 \
    {                                                                                                        \
        recursion *next = new_recursion(k);                                                                  \
        if (!next)                                                                                           \
            return DANBI_FAILED;                                                                             \
        recursion_retune(old->state, next);                                                                  \
        free(next);                                                                                          \
        return DANBI_OK;                                                                                     \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_fire(const function##_kernel *k, size_t n)                                       \
    {                                                                                                        \
        recursion *self = k->state;                                                                          \
        const bool had_overflowed = self->has_overflowed;                                                    \
        recursion_run(self, k->first, k->in, k->out, n);                                                     \
        if (self->has_overflowed && !had_overflowed)                                                         \
            danbi_warn(k,                                                                                    \
                       "the filter has overflowed, as an unstable one does, so its output is not finite");   \
        return DANBI_OK;                                                                                     \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_finish(const function##_kernel *k)                                               \
    {                                                                                                        \
        free(k->state);                                                                                      \
        return DANBI_OK;                                                                                     \
    }
