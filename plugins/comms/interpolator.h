// Gives a signal's value between its samples, for a kernel that has first named its type `item`.
//
// A place counts 2^-32 of a sample, so sums of steps are exact however a stream is batched.
#pragma once

#include "../dsp/design/fir_design.h"
#include "point.h"

// The value at a place comes from the TAPS samples that start there, and lies BEHIND samples into them.
enum { TAPS = 16, BEHIND = TAPS / 2 - 1, AHEAD = TAPS / 2, PHASE_BITS = 9, PHASES = 1 << PHASE_BITS };
enum { FLOATS = TAPS * (IS_COMPLEX(item) ? 2 : 1) };
#define ONE_SAMPLE 0x1p32

// Each fraction of a sample has its taps, which are listed twice for the parts of a complex item.
typedef struct {
    float taps[PHASES + 1][FLOATS];
} interpolator;

// The filter is a sinc under a Kaiser window, and flat up to 0.36 of the sample rate.
static inline void interpolator_init(interpolator *self)
{
    for (int phase = 0; phase <= PHASES; ++phase) {
        for (int tap = 0; tap < TAPS; ++tap) {
            const int place = (tap + 1) * PHASES - phase;
            const double weight = window_weight("kaiser", 7, place, TAPS * PHASES);
            const float value = weight * ideal_lowpass(0.5, (double)place / PHASES - AHEAD);
            for (int part = 0; part < FLOATS / TAPS; ++part)
                self->taps[phase][tap * (FLOATS / TAPS) + part] = value;
        }
    }
}

static inline item interpolate(const interpolator *self, const item *samples, uint64_t place)
{
    typedef float eight __attribute__((vector_size(32), aligned(4), may_alias));
    const uint64_t phase = ((place & UINT32_MAX) + (1 << (31 - PHASE_BITS))) >> (32 - PHASE_BITS);
    const eight *window = (const eight *)(samples + (place >> 32)), *taps = (const eight *)self->taps[phase];
    eight sum = window[0] * taps[0] + window[1] * taps[1];
    for (int i = 2; i < FLOATS / 8; i += 2)
        sum += window[i] * taps[i] + window[i + 1] * taps[i + 1];
    const __auto_type four =
        __builtin_shufflevector(sum, sum, 0, 1, 2, 3) + __builtin_shufflevector(sum, sum, 4, 5, 6, 7);
    const __auto_type two = four + __builtin_shufflevector(four, four, 2, 3, 2, 3);
    return IS_COMPLEX(item) ? (item)point_at(two[0], two[1]) : two[0] + two[1];
}
