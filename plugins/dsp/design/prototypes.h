// The analogue low-pass filters from which recursive designs start. Their edge is at 1 radian a second.
#pragma once

#include "fault.h"

#include <complex.h>
#include <math.h>

// A pole and a zero, each of which stands for its conjugate too, unless the pole is the real one of an odd
// order. The zero lies at i / inverse_zero, so 0 puts it at infinity.
typedef struct {
    double complex pole;
    double inverse_zero;
} prototype_roots;

// The ripple factor of a loss in decibels.
static inline double ripple_factor(double decibels)
{
    return sqrt(expm1(decibels * M_LN10 / 10));
}

// `place` is (2 * i + 1) / order for the roots of number i, and so 1 for the real pole.
static inline prototype_roots butterworth_roots(double place)
{
    return (prototype_roots){-sin(M_PI_2 * place) + I * cos(M_PI_2 * place), 0};
}

static inline prototype_roots chebyshev1_roots(double place, double order, double factor)
{
    const double growth = asinh(1 / factor) / order;
    return (prototype_roots){-sinh(growth) * sin(M_PI_2 * place) + I * cosh(growth) * cos(M_PI_2 * place), 0};
}

static inline prototype_roots chebyshev2_roots(double place, double order, double stop_factor)
{
    return (prototype_roots){1 / chebyshev1_roots(place, order, 1 / stop_factor).pole,
                             place < 1 ? cos(M_PI_2 * place) : 0};
}

// ---- Elliptic filters ----

// Landen's transformation takes a modulus towards 0, where Jacobi's functions become the sine and cosine.
enum { LANDEN_STEPS = 16 };
typedef struct {
    double moduli[LANDEN_STEPS + 1];
} landen_sequence;

// The complement is sqrt(1 - modulus^2). Both are given, as either may be too close to 1 to tell the other.
DESIGN_FUNCTION landen_sequence landen_of(double modulus, double complement)
{
    landen_sequence steps = {{modulus}};
    for (int i = 1; i <= LANDEN_STEPS; ++i) {
        steps.moduli[i] = pow(steps.moduli[i - 1] / (1 + complement), 2);
        complement = 2 * sqrt(complement) / (1 + complement);
    }
    return steps;
}

// Turns sin(u * pi / 2) into Jacobi's sn(u * K), and the cosine into cd(u * K).
DESIGN_FUNCTION double complex jacobi(const landen_sequence *steps, double complex w)
{
    for (int i = LANDEN_STEPS; i > 0; --i)
        w = (1 + steps->moduli[i]) * w / (1 + steps->moduli[i] * w * w);
    return w;
}

typedef struct {
    landen_sequence selectivity; // whose modulus is the pass band's edge over the stop band's
    double shift;                // of the poles from the zeros' line, as an imaginary angle
} elliptic_shape;

DESIGN_FUNCTION elliptic_shape elliptic_shape_of(size_t order, double pass_factor, double stop_factor)
{
    const double ratio = pass_factor / stop_factor, ratio_complement = sqrt((1 - ratio) * (1 + ratio));
    const landen_sequence of_ratio = landen_of(ratio, ratio_complement);
    const landen_sequence of_complement = landen_of(ratio_complement, ratio);

    // This product solves the degree equation.
    double complement = pow(ratio_complement, (double)order);
    for (size_t i = 1; i < order; i += 2)
        complement *= pow(creal(jacobi(&of_complement, sin(M_PI_2 * (double)i / (double)order))), 4);
    const double modulus = order == 1 ? ratio : sqrt((1 - complement) * (1 + complement));

    // These steps invert sn at i / pass_factor.
    double y = 1 / pass_factor;
    for (int i = 1; i <= LANDEN_STEPS; ++i)
        y = 2 * y / ((1 + hypot(1, y * of_ratio.moduli[i - 1])) * (1 + of_ratio.moduli[i]));
    return (elliptic_shape){landen_of(modulus, complement), asinh(y) / (double)order};
}

static inline prototype_roots elliptic_roots(double place, const elliptic_shape *shape)
{
    const landen_sequence *steps = &shape->selectivity;
    return (prototype_roots){I * jacobi(steps, ccos(M_PI_2 * place - I * shape->shift)),
                             place < 1 ? steps->moduli[0] * creal(jacobi(steps, cos(M_PI_2 * place))) : 0};
}
