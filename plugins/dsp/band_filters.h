// Several filters side by side on one window, for kernels that take bands out of a signal. Each is a low-pass
// filter times a cosine or a sine, and a pair of those gives the two parts of a band that has no mirror
// image.
#pragma once

#include "design/fir_design.h"
#include "filter.h"

enum { MOST_BAND_FILTERS = 5, BAND_ATTENUATION = 60 };

typedef struct {
    size_t count;
    filter *filters[MOST_BAND_FILTERS];
} band_filters;

// Frees the filters, and leaves none.
DSP_SETUP void band_filters_release(band_filters *self)
{
    while (self->count > 0)
        filter_free(self->filters[--self->count]);
}

// Adds the filter for a band about 0 Hz, or else the pair for one about `centre`, whose gain is 2 so that a
// real sine keeps its amplitude.
DSP_SETUP bool add_band(band_filters *self, filter_shape shape, fir_design lowpass, double centre,
                        design_fault *fault)
{
    const size_t length = lowpass.length;
    double *taps = calloc(3 * length, sizeof *taps);
    if (!taps)
        return refuse(fault, "out of memory");
    bool is_made = design_fir(&lowpass, taps, fault);
    for (size_t i = 0; i < length; ++i) {
        const double angle = 2 * M_PI * centre / lowpass.rate * ((double)i - fir_middle(&lowpass));
        taps[length + i] = 2 * taps[i] * cos(angle);
        taps[2 * length + i] = 2 * taps[i] * sin(angle);
    }
    for (size_t part = centre == 0 ? 0 : 1; is_made && part < (centre == 0 ? 1 : 3); ++part) {
        filter *made = filter_new(shape, taps + part * length, NULL, length);
        if (made)
            self->filters[self->count++] = made;
        is_made = made || refuse(fault, "out of memory");
    }
    free(taps);
    return is_made;
}

// How many bytes of scratch memory a call of `n` firings needs.
static inline size_t band_filters_scratch(const band_filters *self, size_t n)
{
    size_t bytes = 0;
    for (size_t i = 0; i < self->count; ++i)
        bytes += filter_scratch(self->filters[i], n) + n * self->filters[i]->shape.channels * sizeof(item);
    return bytes;
}

// Makes `n` firings, from number `first` on, and gives all outputs of one filter after all of another.
static inline const item *band_filters_run(const band_filters *self, uint64_t first, const item *in, size_t n,
                                           char *scratch)
{
    const size_t items = n * self->filters[0]->shape.channels;
    item *results = (item *)(scratch + band_filters_scratch(self, n)) - self->count * items;
    for (size_t i = 0; i < self->count; scratch += filter_scratch(self->filters[i++], n))
        filter_run(self->filters[i], first, in, results + i * items, n, scratch);
    return results;
}

#define RUN_BAND_FILTERS(k, n)                                                                               \
    band_filters_run((k)->state, (k)->first, (k)->in, n,                                                     \
                     danbi_scratch(k, band_filters_scratch((k)->state, n), NULL))

// The init and finish of a kernel, given `add_bands(k, filters, &fault)`.
#define DEFINE_BAND_HOOKS(function)                                                                          \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        band_filters *self = k->state = calloc(1, sizeof *self);                                             \
        design_fault fault;                                                                                  \
        if (!self)                                                                                           \
            return danbi_fail(k, "out of memory");                                                           \
        if (add_bands(k, self, &fault))                                                                      \
            return DANBI_OK;                                                                                 \
        band_filters_release(self);                                                                          \
        free(self);                                                                                          \
        return danbi_fail(k, "%s", fault.text);                                                              \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_finish(const function##_kernel *k)                                               \
    {                                                                                                        \
        band_filters_release(k->state);                                                                      \
        free(k->state);                                                                                      \
        return DANBI_OK;                                                                                     \
    }
