// Follows the phase of a constellation, for comms.costas and comms.equalise.
//
// The error is the angle to the nearest point. With QAM that can come to rest at a wrong angle, so until the
// symbols lie near their points, the error comes from a power of the symbol that wipes out its data.
#pragma once

#include "constellation.h"
#include "loop.h"

typedef struct {
    loop_filter filter; // in turns
    uint32_t phase;
    float miss;       // the mean squared distance to the nearest point
    float near;       // Below this, the decisions can be trusted.
    float power;      // the mean of the points
    int exponent;     // 2 or 4, or 0 where the nearest point always serves
    point correction; // scales that power of a symbol, so that its imaginary part is the angle
} carrier;

static inline point raised(point x, int exponent)
{
    const point square = product(x, x);
    return exponent == 2 ? square : product(square, square);
}

static inline void carrier_init(carrier *self, const constellation *shape, bool is_complex)
{
    float closest = INFINITY;
    for (size_t i = 0; i < shape->count; ++i) {
        self->power += energy(shape->points[i]) / (float)shape->count;
        for (size_t j = 0; j < i; ++j)
            closest = fminf(closest, energy(shape->points[i] - shape->points[j]));
    }
    // Symbols that lie anywhere miss by `closest` / 12 on each axis.
    self->near = closest * (is_complex ? 0.1F : 0.05F);
    self->miss = 2 * self->near;
    for (int exponent = 2; exponent <= 4 && self->exponent == 0 && shape->count > 4; exponent += 2) {
        point mean = 0;
        for (size_t i = 0; i < shape->count; ++i)
            mean += raised(shape->points[i], exponent) / (float)shape->count;
        if (energy(mean) > 0.01 * pow(self->power, exponent)) {
            self->exponent = exponent;
            self->correction = mean / (energy(mean) * (float)exponent);
        }
    }
}

static inline bool carrier_is_locked(const carrier *self)
{
    return self->miss < self->near;
}

// Moves on past a symbol that has been turned back by the present phase, and scaled to the points.
static inline void carrier_advance(carrier *self, point symbol, point decided)
{
    const float angle = self->exponent == 0 || carrier_is_locked(self)
                            ? __imag__ turned_back(symbol, decided) * (1 / self->power)
                            : __imag__ turned_back(raised(symbol, self->exponent), self->correction);
    self->phase += to_angle(loop_advance(&self->filter, limited(angle, 2) * (0.5 / M_PI)));
    // The small constant keeps perfect symbols from leading into the denormal numbers, which are slow.
    const float miss = energy(symbol - decided) + 1e-20F, most = 10 * self->near;
    self->miss += ((miss < most ? miss : most) - self->miss) * (1.F / 256);
}
