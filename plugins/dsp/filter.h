// The engine of every FIR kernel. The taps that meet the newest items are a direct sum. In a long filter the
// others are applied by FFT, in levels whose blocks grow as the items that they meet grow older.
#pragma once

#define DSP_TAKES_64_BYTES
#include "direct_fir.h"
#include "partitions.h"

// Up to this many taps for each item of decimation, a direct sum is faster. The manifest has the same figure.
enum { MOST_DIRECT_TAPS = 256 };
enum { HEAD_TAPS = 64, MOST_LEVELS = 8, MOST_OCTAVES_A_LEVEL = 4 };

// How a kernel's firings lie on its input. All count frames.
typedef struct {
    size_t channels, decimation;
    size_t newest; // the place in a firing's window that the first tap meets
} filter_shape;

typedef struct {
    filter_shape shape;
    direct_fir head, imaginary_head;
    size_t level_count;
    partitions levels[MOST_LEVELS];
    size_t caches, workspace; // bytes
    uint64_t version;         // This counts the changes of the taps.
} filter;

// Scratch memory starts with the version of the taps whose results its caches hold.
enum { VERSION_BYTES = 64 };

DSP_SETUP void filter_free(filter *self)
{
    direct_fir_release(&self->head);
    direct_fir_release(&self->imaginary_head);
    for (size_t i = 0; i < self->level_count; ++i)
        partitions_release(&self->levels[i]);
    free(self);
}

DSP_SETUP bool plan_head(direct_fir *head, filter_shape shape, const double *taps, size_t count)
{
    double *oldest_first = calloc(count, sizeof *oldest_first);
    for (size_t i = 0; oldest_first && i < count; ++i)
        oldest_first[i] = taps[count - 1 - i];
    const bool is_ready =
        oldest_first && direct_fir_init(head, oldest_first, count, shape.decimation, shape.channels);
    free(oldest_first);
    return is_ready;
}

// A level costs as much as about twenty partitions, so there are few levels, and their blocks grow evenly. No
// block is longer than half of what the window has to spare.
DSP_SETUP bool plan_levels(filter *self, size_t block, const double *taps, const double *imaginary,
                           size_t count)
{
    const size_t spare = self->shape.newest + 1 - count;
    for (size_t end = 0; end < count; block = end) {
        const double octaves = log2((double)count / (double)block);
        const double levels = ceil((octaves - 1) / MOST_OCTAVES_A_LEVEL);
        end = block << lround(octaves / fmax(levels, 1));
        if (levels <= 1 || 2 * end > spare || self->level_count + 1 == MOST_LEVELS)
            end = count;
        partitions *level = &self->levels[self->level_count++];
        if (!partitions_init(level, block, end, taps, imaginary))
            return false;
        self->caches += self->shape.channels * partitions_cache(level);
        self->workspace = larger(self->workspace, partitions_workspace(level));
    }
    return true;
}

// How many taps the direct sum takes. One that is not finite would spoil every output of an FFT.
DSP_SETUP size_t head_length(filter_shape shape, const double *taps, const double *imaginary, size_t count)
{
    size_t block = HEAD_TAPS;
    while (2 * block <= HEAD_TAPS * shape.decimation * 4 / 3)
        block *= 2;
    bool is_direct = count <= MOST_DIRECT_TAPS * shape.decimation || shape.newest + 1 < count + 2 * block;
    for (size_t i = 0; i < count; ++i)
        is_direct |= !isfinite((real)taps[i]) || (imaginary && !isfinite((real)imaginary[i]));
    return is_direct ? count : block;
}

// The taps are an impulse response, and `imaginary` is NULL if they are real. NULL without the memory.
DSP_SETUP filter *filter_new(filter_shape shape, const double *taps, const double *imaginary, size_t count)
{
    filter *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->shape = shape;
    const size_t head = head_length(shape, taps, imaginary, count);
    if (plan_head(&self->head, shape, taps, head) &&
        (!imaginary || plan_head(&self->imaginary_head, shape, imaginary, head)) &&
        (head == count || plan_levels(self, head, taps, imaginary, count))) {
        self->workspace = divide_up(larger(self->workspace, direct_fir_workspace(&self->head)), 64) * 64;
        return self;
    }
    filter_free(self);
    return NULL;
}

// `self` takes on the taps of `next`, which is freed. A FIR filter's only state is its input, so that lasts.
DSP_SETUP void filter_replace(filter *self, filter *next)
{
    const filter old = *self;
    *self = *next;
    self->version = old.version + 1;
    *next = old;
    filter_free(next);
}

// The shape of a kernel whose manifest pads and peeks as that of dsp.fir does. Where the taps are fewer than
// the decimation, they lie at the end of the window, unless it is to wait for whole steps.
#define FILTER_SHAPE(k, count)                                                                               \
    ((filter_shape){(k)->params.channels, (k)->params.decimation,                                            \
                    (k)->params.whole_steps && strcmp((k)->params.edges, "valid") == 0 &&                    \
                            (count) < (size_t)(k)->params.decimation                                         \
                        ? (count) - 1                                                                        \
                        : (k)->rates.in.peek / (k)->params.channels - 1})

// How many bytes of scratch memory a call of `n` firings needs. Its start must last from call to call.
static inline size_t filter_scratch(const filter *self, size_t n)
{
    return VERSION_BYTES + self->caches + self->workspace +
           (self->imaginary_head.count > 0 ? n * self->shape.channels * sizeof(item) : 0);
}

// Makes `n` firings, from number `first` on.
DSP_OUTLINED void filter_run(const filter *self, uint64_t first, const item *in, item *out, size_t n,
                             char *scratch)
{
    const filter_shape shape = self->shape;
    uint64_t *cached_version = (uint64_t *)scratch;
    scratch += VERSION_BYTES;
    if (*cached_version != self->version) {
        *cached_version = self->version;
        memset(scratch, 0, self->caches + self->workspace);
    }
    void *workspace = scratch + self->caches;
    const item *recent = in + (shape.newest + 1 - self->head.count) * shape.channels;
    direct_fir_run(&self->head, first, recent, out, n, workspace);
    if (PARTS == 2 && self->imaginary_head.count > 0) {
        item *turned = (item *)(scratch + self->caches + self->workspace);
        direct_fir_run(&self->imaginary_head, first, recent, turned, n, workspace);
        for (size_t i = 0; i < n * shape.channels; ++i)
            out[i] += (item)__builtin_complex(-__imag__ turned[i], __real__ turned[i]);
    }
    for (const partitions *level = self->levels; level != self->levels + self->level_count; ++level) {
        for (size_t channel = 0; channel < shape.channels; ++channel, scratch += partitions_cache(level)) {
            const channel_view view = {in + channel, first * shape.decimation, shape.channels};
            partitions_run(level, view, view.first + shape.newest, shape.decimation, out + channel, n,
                           (cache_entry *)scratch, workspace);
        }
    }
}

// All of a FIR kernel, given `new_filter(k)`, which gives NULL once it has called danbi_fail.
#define DEFINE_FIR_KERNEL(function)                                                                          \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        return (k->state = new_filter(k)) ? DANBI_OK : DANBI_FAILED;                                         \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_change(const function##_kernel *k, const function##_kernel *old)                 \
    {                                                                                                        \
        filter *next = new_filter(k);                                                                        \
        if (next)                                                                                            \
            filter_replace(old->state, next);                                                                \
        return next ? DANBI_OK : DANBI_FAILED;                                                               \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_fire(const function##_kernel *k, size_t n)                                       \
    {                                                                                                        \
        filter_run(k->state, k->first, k->in, k->out, n,                                                     \
                   danbi_scratch(k, filter_scratch(k->state, n), NULL));                                     \
        return DANBI_OK;                                                                                     \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_finish(const function##_kernel *k)                                               \
    {                                                                                                        \
        filter_free(k->state);                                                                               \
        return DANBI_OK;                                                                                     \
    }
