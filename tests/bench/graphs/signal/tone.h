// The tone that resamplers are given: 19.4 kHz at 44.1 kHz, near the end of their pass band.
#ifndef TONE_H
#define TONE_H

#include "floats.h"

#include <math.h>

enum { tone_cycles = 1801, old_rate = 44100, new_rate = 48000 };

// `time` counts samples of the input.
static inline double tone_at(double time)
{
    return sin(2 * M_PI * (double)tone_cycles * time / (double)period);
}

static inline void make_tone(float *samples)
{
    for (int i = 0; i < period; ++i)
        samples[i] = (float)tone_at(i);
}

#endif
