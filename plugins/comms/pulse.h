// The pulses of comms.shape and comms.matched_filter.
#pragma once

#include "../dsp/design/fir_design.h"

#include <stdlib.h>

typedef struct {
    const char *kind;
    double samples_per_symbol, rolloff, bandwidth_time;
    size_t length;
} pulse;

#define PULSE_OF(k)                                                                                          \
    ((pulse){(k)->params.pulse, (k)->params.samples_per_symbol, (k)->params.rolloff, (k)->params.bt,         \
             llround((double)(k)->params.span * (k)->params.samples_per_symbol) + 1})

// `t` counts symbols from the middle. A Gaussian pulse is a rectangular one after a Gaussian filter.
static inline double pulse_at(const pulse *self, double t)
{
    if (strcmp(self->kind, "rectangular") == 0)
        return t >= -0.5 && t < 0.5;
    if (strcmp(self->kind, "root_raised_cosine") == 0)
        return root_raised_cosine(t, self->rolloff);
    const double steepness = M_PI * self->bandwidth_time * sqrt(2 / M_LN2);
    return erf(steepness * (t + 0.5)) - erf(steepness * (t - 0.5));
}

// Gives taps that add up to `total`, in reverse if `is_matched`. The caller frees them. NULL without the
// memory.
static inline double *new_pulse(pulse self, double total, bool is_matched)
{
    double *taps = calloc(self.length, sizeof *taps), sum = 0;
    for (size_t i = 0; taps && i < self.length; ++i) {
        const double t = ((double)i - (double)(self.length - 1) / 2) / self.samples_per_symbol;
        taps[i] = pulse_at(&self, is_matched ? -t : t);
        sum += taps[i];
    }
    for (size_t i = 0; taps && i < self.length; ++i)
        taps[i] *= total / sum;
    return taps;
}
