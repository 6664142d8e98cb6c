// The filter of a resampler, in the terms of a stream that has up - 1 zeros after each item.
//
// Output m lies at place m * down + shift of that stream. Its newest item is number place / up, and the item
// i before that meets tap place % up + i * up.
#pragma once

#include "design/window_shapes.h"
#include "vector.h"

#include <stdbool.h>

typedef unsigned __int128 wide_count;

typedef struct {
    uint64_t up, down, shift;
    uint64_t length;    // of the impulse response
    const double *taps; // or NULL for a design: the ideal low-pass filter under a Kaiser window
    double lobes, bandwidth, beta, gain;
} rate_change;

static inline uint64_t newest_for(const rate_change *self, uint64_t output)
{
    return (uint64_t)(((wide_count)output * self->down + self->shift) / self->up);
}

static inline uint64_t phase_of(const rate_change *self, uint64_t output)
{
    return (uint64_t)(((wide_count)output * self->down + self->shift) % self->up);
}

// How many outputs lie before a place.
static inline uint64_t outputs_before(const rate_change *self, wide_count place, uint64_t shift)
{
    return place <= shift ? 0 : (uint64_t)((place - shift + self->down - 1) / self->down);
}

// Sets `up` and `down` to the simplest fraction that a double cannot tell from to / from, by Euclid's
// algorithm.
DSP_SETUP void set_ratio(rate_change *self, double to, double from)
{
    const long double ratio = (long double)to / from;
    uint64_t up_before = 0, down_before = 1;
    self->up = 1;
    self->down = 0;
    do {
        const double rest = fmod(to, from);
        const uint64_t whole = (uint64_t)round((to - rest) / from), up = self->up, down = self->down;
        self->up = whole * up + up_before;
        self->down = whole * down + down_before;
        up_before = up;
        down_before = down;
        to = from;
        from = rest;
    } while (from > 0 && fabsl((long double)self->up / self->down - ratio) > 1e-15L * ratio);
}

// `at` counts items of the lower rate from the middle.
DSP_SETUP double designed_response(const rate_change *self, double at)
{
    const double place = at / self->lobes, angle = M_PI * self->bandwidth * at;
    if (fabs(place) > 1)
        return 0;
    return self->gain * (at == 0 ? 1 : sin(angle) / angle) * bessel_i0(self->beta * sqrt(1 - place * place));
}

// Completes a design whose ratio and shape are set, with a gain of 1 at frequency 0 over `steps` taps a lobe.
DSP_SETUP void design_rate_change(rate_change *self, uint64_t steps)
{
    const uint64_t stretch = larger(self->up, self->down);
    steps = smaller(steps, 512); // more would not change the gain
    self->length = 2 * (uint64_t)self->lobes * stretch + 1;
    self->gain = 1;
    double sum = designed_response(self, 0);
    for (uint64_t i = 1; i <= (uint64_t)self->lobes * steps; ++i)
        sum += 2 * designed_response(self, (double)i / (double)steps);
    self->gain = (double)steps / sum * (double)self->up / (double)stretch;
}

// The tap that an item meets which lies `back` before the newest. Only a design has phases between whole
// ones.
DSP_SETUP real tap_for(const rate_change *self, double phase, uint64_t back)
{
    const double place = phase + (double)back * (double)self->up;
    if (self->taps)
        return place < (double)self->length ? (real)self->taps[(size_t)place] : 0;
    return (real)designed_response(self, place / (double)larger(self->up, self->down) - self->lobes);
}
