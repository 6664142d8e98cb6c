// An oscillator's phase, in 2^-64 of a turn. That wraps by itself, and stays exact in an endless stream.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t step, offset;
} phase_ramp;

static inline uint64_t turns_at(phase_ramp ramp, uint64_t frame)
{
    return ramp.offset + ramp.step * frame;
}

// The phase of `frame` stays as it was, so that a new frequency makes no click.
static inline void retune(phase_ramp *ramp, uint64_t step, uint64_t frame)
{
    *ramp = (phase_ramp){step, turns_at(*ramp, frame) - step * frame};
}
