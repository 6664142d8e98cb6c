// Designs Butterworth filters as second-order sections: the analogue poles are moved to the wanted band,
// and mapped by z = (1 + s) / (1 - s).
#pragma once

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    bool is_band;
    bool is_inverse; // high-pass or band-stop
    size_t order;
    double low, high; // the edges on the analogue axis; `high` only for a band
} butterworth;

// The cutoffs are in cycles per item.
static inline butterworth butterworth_of(const char *kind, size_t order, double cutoff, double upper_cutoff)
{
    return (butterworth){.is_band = strncmp(kind, "band", 4) == 0,
                         .is_inverse = strcmp(kind, "highpass") == 0 || strcmp(kind, "bandstop") == 0,
                         .order = order,
                         .low = tan(M_PI * cutoff),
                         .high = tan(M_PI * upper_cutoff)};
}

static inline size_t butterworth_sections(const butterworth *design)
{
    return design->is_band ? design->order : (design->order + 1) / 2;
}

static inline double complex digital(double complex s)
{
    return (1 + s) / (1 - s);
}

// Sets `c` to the polynomial in 1 / z that has these two roots, and gives its magnitude at `z`.
static inline double set_roots(double *c, double complex first, double complex second, double complex z)
{
    c[0] = 1;
    c[1] = -creal(first + second);
    c[2] = creal(first * second);
    return cabs((z - first) * (z - second));
}

// A section with a gain of 1 in the pass band. A single one has only the first pole.
static inline void set_section(const butterworth *design, double complex first, double complex second,
                               bool is_single, double *b, double *a)
{
    const double complex middle = digital(I * sqrt(design->low * design->high));
    double complex zero = design->is_inverse ? 1 : -1;
    double complex other_zero = is_single ? 0 : zero;
    double complex passed = -zero;
    if (design->is_band) {
        zero = design->is_inverse ? middle : 1;
        other_zero = design->is_inverse ? conj(middle) : -1;
        passed = design->is_inverse ? 1 : middle;
    }
    const double gain = set_roots(a, digital(first), is_single ? 0 : digital(second), passed) /
                        set_roots(b, zero, other_zero, passed);
    for (int i = 0; i < 3; ++i)
        b[i] *= gain;
}

// Fills in three of `b` and three of `a` for each section.
static inline void design_butterworth(const butterworth *design, double *b, double *a)
{
    for (size_t i = 0; 2 * i < design->order; ++i, b += 3, a += 3) {
        const bool is_real = 2 * i + 1 == design->order;
        const double angle = M_PI * (double)(2 * i + 1) / (double)(2 * design->order);
        const double complex pole = -sin(angle) + I * cos(angle);
        if (!design->is_band) {
            set_section(design, design->low * pole, design->low * conj(pole), is_real, b, a);
            continue;
        }
        // Each pole splits into one on either side of the band's middle.
        const double complex half = pole * (design->high - design->low) / 2;
        const double complex spread = csqrt(half * half - design->low * design->high);
        set_section(design, half + spread, is_real ? half - spread : conj(half + spread), false, b, a);
        if (!is_real) {
            b += 3;
            a += 3;
            set_section(design, half - spread, conj(half - spread), false, b, a);
        }
    }
}
