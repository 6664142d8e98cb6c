// Computes the taps of a FIR filter from what it should do.
#pragma once

#include "window_shapes.h"

#include <stdbool.h>

typedef struct {
    const char *kind;
    size_t length;
    double middle;               // the tap, perhaps between two, about which the response is even
    double cutoff, upper_cutoff; // in cycles per item
    const char *window;
    double beta;
    double symbol_rate, rolloff;
    bool normalize;
} fir_design;

static inline bool design_is(const fir_design *design, const char *kind)
{
    return strcmp(design->kind, kind) == 0;
}

static inline double ideal_lowpass(double cutoff, double m)
{
    return m == 0 ? 2 * cutoff : sin(2 * M_PI * cutoff * m) / (M_PI * m);
}

// `t` counts symbols.
static inline double root_raised_cosine(double t, double rolloff)
{
    const double edge = 4 * rolloff * t;
    if (t == 0)
        return 1 + rolloff * (4 / M_PI - 1);
    if (fabs(fabs(edge) - 1) < 1e-8) { // the limit of 0 / 0
        const double angle = M_PI / (4 * rolloff);
        return rolloff / M_SQRT2 * ((1 + 2 / M_PI) * sin(angle) + (1 - 2 / M_PI) * cos(angle));
    }
    return (sin(M_PI * t * (1 - rolloff)) + edge * cos(M_PI * t * (1 + rolloff))) /
           (M_PI * t * (1 - edge * edge));
}

static inline double designed_tap(const fir_design *design, size_t i)
{
    const double m = (double)i - design->middle;
    if (design_is(design, "average"))
        return 1;
    if (design_is(design, "root_raised_cosine"))
        return design->symbol_rate * root_raised_cosine(m * design->symbol_rate, design->rolloff);
    if (design_is(design, "gaussian"))
        return exp(-2 * pow(M_PI * design->cutoff * m, 2) / M_LN2);

    double tap = ideal_lowpass(design->cutoff, m);
    if (design_is(design, "bandpass") || design_is(design, "bandstop"))
        tap = ideal_lowpass(design->upper_cutoff, m) - tap;
    if (design_is(design, "highpass") || design_is(design, "bandstop"))
        tap = (m == 0 ? 1 : 0) - tap;
    return tap * window_weight(design->window, design->beta, i, design->length - 1);
}

// False if the filter should be normalized, but passes nothing.
static inline bool design_taps(const fir_design *design, double *taps)
{
    const double passed = design_is(design, "highpass")   ? 0.5
                          : design_is(design, "bandpass") ? (design->cutoff + design->upper_cutoff) / 2
                                                          : 0;
    double response = 0;
    for (size_t i = 0; i < design->length; ++i) {
        taps[i] = designed_tap(design, i);
        response += taps[i] * cos(2 * M_PI * passed * ((double)i - design->middle));
    }
    if (!design->normalize)
        return true;
    for (size_t i = 0; i < design->length; ++i)
        taps[i] /= response;
    return fabs(response) > 1e-14;
}
