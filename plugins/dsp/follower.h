// Follows a signal's power, for kernels that act on how strong it is.
#pragma once

#include <math.h>

// What is left of the distance to a new level after one item, if 1 / e is left after `time`.
static inline double remaining_after_one(double time, double sample_rate)
{
    return time > 0 ? exp(-1 / (time * sample_rate)) : 0;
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
