// Follows a signal's power, for kernels that act on how strong it is.
#pragma once

#include <math.h>
#include <stdlib.h>

// What is left of the distance to a new level after one item, if 1 / e is left after `time`.
static inline double remaining_after_one(double time, double sample_rate)
{
    return time > 0 ? exp(-1 / (time * sample_rate)) : 0;
}

// What is left after one item while the power rises and while it falls, and each channel's level.
typedef struct {
    double rising, falling;
    double levels[];
} follower;

// NULL without the memory; free() releases it.
static inline follower *follower_new(double level, size_t channels)
{
    follower *self = malloc(sizeof *self + channels * sizeof(double));
    for (size_t i = 0; self && i < channels; ++i)
        self->levels[i] = level;
    return self;
}

static inline void follower_retime(follower *self, double attack, double decay, double sample_rate)
{
    self->rising = remaining_after_one(attack, sample_rate);
    self->falling = remaining_after_one(decay, sample_rate);
}

static inline double power_of(double _Complex item)
{
    return __real__ item * __real__ item + __imag__ item * __imag__ item;
}

// Silence ends at zero, and not among the denormal numbers, which are slow. An item that is not finite is
// passed over, or the level would never recover.
static inline double follow(double level, double power, double remaining)
{
    const double next = power + remaining * (level - power);
    return !isfinite(next) ? level : next < 1e-200 ? 0 : next;
}
