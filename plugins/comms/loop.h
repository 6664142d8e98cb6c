// What the loops that follow a clock or a carrier share: the loop filter, and the signal's power, by which
// they scale their errors so that a bandwidth holds at any level.
#pragma once

#include <math.h>
#include <stdint.h>

// A proportional and an integral path, which make a loop of the second order.
typedef struct {
    double proportional_gain, integral_gain;
    double limit;    // of the integral, to either side
    double integral; // the offset in frequency that the loop has learnt, for each update
} loop_filter;

// `bandwidth` is the noise bandwidth as a share of the rate of updates. What the loop has learnt stays.
static inline void loop_tune(loop_filter *self, double bandwidth, double damping, double limit)
{
    const double theta = bandwidth / (damping + 0.25 / damping);
    const double scale = 4 * theta / (1 + 2 * damping * theta + theta * theta);
    *self = (loop_filter){scale * damping, scale * theta, limit, self->integral};
}

static inline double limited(double x, double limit)
{
    const double above = x > -limit ? x : -limit;
    return above < limit ? above : limit;
}

// Gives the correction for this error.
static inline double loop_advance(loop_filter *self, double error)
{
    self->integral = limited(self->integral + self->integral_gain * error, self->limit);
    return self->integral + self->proportional_gain * error;
}

// Gives an angle in the unit of `phasor`.
static inline uint32_t to_angle(double turns)
{
    return (uint32_t)(int64_t)(turns * 0x1p32);
}

// Averages the power over some hundred items, from a start of 0. A sudden rise only doubles the average for
// each item, so that a spike does not deafen a loop for long. Exact silence leaves it as it is.
static inline double follow_power(double average, double power)
{
    if (power == 0 || average == 0)
        return average + power;
    return power > 30 * average ? 2 * average : average + (power - average) * (1.0 / 256);
}

// Gives 1 over the average, or 0 while there has been no signal.
static inline double per_power(double average)
{
    return average > 1e-60 ? 1 / average : 0;
}
