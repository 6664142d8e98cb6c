// Computes the taps of a FIR filter from what it should do.
#pragma once

#include "fault.h"
#include "window_shapes.h"

// The fields are the parameters of dsp.fir, as they are once those that follow others are settled.
typedef struct {
    const char *design;
    double rate; // by which the frequencies count
    size_t length;
    double middle; // the tap, perhaps between two, about which the response is even; negative for halfway
    double cutoff, upper_cutoff;
    double transition, attenuation; // of a specification, or 0
    double pass_edge, stop_edge, upper_pass_edge, upper_stop_edge;
    const char *window;
    double beta;
    double symbol_rate, rolloff;
    bool normalize;
} fir_design;

static inline bool fir_is(const fir_design *self, const char *design)
{
    return strcmp(self->design, design) == 0;
}

static inline bool fir_is_band(const fir_design *self)
{
    return fir_is(self, "bandpass") || fir_is(self, "bandstop");
}

static inline bool fir_passes_highest(const fir_design *self)
{
    return fir_is(self, "highpass") || fir_is(self, "bandstop");
}

static inline bool fir_is_windowed(const fir_design *self)
{
    return fir_is(self, "lowpass") || fir_is(self, "highpass") || fir_is_band(self);
}

static inline double fir_middle(const fir_design *self)
{
    return self->middle < 0 ? (double)(self->length - 1) / 2 : self->middle;
}

// ---- Specifications ----

// Kaiser's formulas hold for one edge alone, and only roughly. The ripples of a band's other edge and of the
// edges' mirror images add to that one's, so the design aims higher. The manifest derives `length` from the
// same figures.
static inline double attenuation_reached(const fir_design *self)
{
    return 14 * self->transition / self->rate * (double)(self->length - 1) - 2;
}

static inline double kaiser_beta_for(double attenuation)
{
    const double aim = fmax(attenuation, 21) + 9;
    return aim > 50 ? 0.1102 * (aim - 8.7) : 0.5842 * pow(aim - 21, 0.4) + 0.07886 * (aim - 21);
}

DESIGN_FUNCTION bool check_band_edges(const fir_design *self, design_fault *fault)
{
    const bool is_band = fir_is_band(self), passes_zero = fir_is(self, "lowpass") || fir_is(self, "bandstop");
    const double lower_gap = (self->stop_edge - self->pass_edge) * (passes_zero ? 1 : -1);
    const double upper_gap = (self->upper_pass_edge - self->upper_stop_edge) * (passes_zero ? 1 : -1);
    const double slack = 1e-9 * self->rate;
    if (lower_gap <= 0)
        return refuse(fault, "a %s filter needs its stop_edge %s its pass_edge", self->design,
                      passes_zero ? "above" : "below");
    if (is_band && upper_gap <= 0)
        return refuse(fault, "a %s filter needs its upper_stop_edge %s its upper_pass_edge", self->design,
                      passes_zero ? "below" : "above");
    if (is_band &&
        fmin(self->upper_pass_edge, self->upper_stop_edge) < fmax(self->pass_edge, self->stop_edge))
        return refuse(fault, "upper_pass_edge and upper_stop_edge must lie above pass_edge and stop_edge");
    const double highest =
        is_band ? fmax(self->upper_pass_edge, self->upper_stop_edge) : fmax(self->pass_edge, self->stop_edge);
    if (highest > self->rate / 2)
        return refuse(fault, "an edge is %g, above half of the sample_rate %g", highest, self->rate);
    if (fabs(2 * self->cutoff - self->pass_edge - self->stop_edge) > slack ||
        (is_band && fabs(2 * self->upper_cutoff - self->upper_pass_edge - self->upper_stop_edge) > slack) ||
        self->transition == 0 || self->transition > fmin(lower_gap, is_band ? upper_gap : lower_gap) + slack)
        return refuse(fault, "set either pass_edge and stop_edge, or cutoff and transition");
    return true;
}

DESIGN_FUNCTION bool check_specification(const fir_design *self, design_fault *fault)
{
    const double half = self->transition / 2 - 1e-9 * self->rate;
    if (self->cutoff < half ||
        (fir_is_band(self) ? self->upper_cutoff : self->cutoff) + half > self->rate / 2)
        return refuse(fault,
                      "a transition of %g about the cutoff reaches below 0 or above %g, half of the "
                      "sample_rate",
                      self->transition, self->rate / 2);
    if (fir_is_band(self) && self->upper_cutoff - self->cutoff < 2 * half)
        return refuse(fault, "the band is narrower than its transition of %g", self->transition);
    if (strcmp(self->window, "hamming") != 0 && strcmp(self->window, "kaiser") != 0)
        return refuse(fault, "a filter with a transition chooses its own window, so leave window unset");
    if (self->attenuation <= 0)
        return refuse(fault, "attenuation must be above 0");
    if (self->middle >= 0 || attenuation_reached(self) < fmax(self->attenuation, 21) - 1e-6)
        return refuse(fault,
                      "%zu taps are not sure to reach %g dB within a transition of %g; leave length and "
                      "middle unset",
                      self->length, self->attenuation, self->transition);
    return true;
}

// ---- Checks ----

DESIGN_FUNCTION bool passes_nothing(const fir_design *self)
{
    const double kept = fir_is_band(self) ? self->upper_cutoff - self->cutoff : self->cutoff;
    const double width = fir_is(self, "root_raised_cosine") ? self->symbol_rate
                         : !fir_is_windowed(self)           ? self->rate
                         : fir_passes_highest(self)         ? self->rate / 2 - kept
                                                            : kept;
    const bool has_no_weight = self->length == 2 && fir_is_windowed(self) &&
                               fabs(window_weight(self->window, self->beta, 0, 1)) < 1e-12;
    return has_no_weight || width < 1e-12 * self->rate;
}

// Tells whether design_fir would succeed, at no cost that grows with the length.
DESIGN_FUNCTION bool check_fir_design(const fir_design *self, design_fault *fault)
{
    const bool is_band = fir_is_band(self), is_pulse = fir_is(self, "root_raised_cosine");
    const bool has_edges =
        self->pass_edge + self->stop_edge + self->upper_pass_edge + self->upper_stop_edge > 0;
    const double highest = fir_is(self, "average") ? 0
                           : is_pulse              ? self->symbol_rate
                           : is_band               ? self->upper_cutoff
                                                   : self->cutoff;
    const char *name = is_pulse ? "symbol_rate" : is_band ? "upper_cutoff" : "cutoff";

    if (fir_is(self, "none"))
        return refuse(fault, "there are no taps: set taps, or choose a design");
    if ((has_edges || self->transition > 0) && !fir_is_windowed(self))
        return refuse(fault, "the design %s has no edges and no transition", self->design);
    if (has_edges && !check_band_edges(self, fault))
        return false;
    if (highest > self->rate / 2)
        return refuse(fault, "%s is %g, above half of the sample_rate %g", name, highest, self->rate);
    if (is_band && self->upper_cutoff <= self->cutoff)
        return refuse(fault, "upper_cutoff must be above cutoff");
    if (self->middle > (double)self->length - 1)
        return refuse(fault, "middle is %g, past the last of %zu taps", self->middle, self->length);
    if (fir_passes_highest(self) && fir_middle(self) != floor(fir_middle(self)))
        return refuse(fault, "a %s filter needs a tap at its middle: make its length odd", self->design);
    if (self->attenuation > 0 && self->transition == 0)
        return refuse(fault, "attenuation needs pass_edge and stop_edge, or a transition");
    if (self->normalize && passes_nothing(self))
        return refuse(fault, "this %s filter passes nothing, so it cannot be normalized", self->design);
    return self->transition == 0 || check_specification(self, fault);
}

// ---- Taps ----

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

static inline double designed_tap(const fir_design *self, size_t i)
{
    const double m = (double)i - fir_middle(self), cutoff = self->cutoff / self->rate;
    const double symbol_rate = self->symbol_rate / self->rate;
    if (fir_is(self, "average"))
        return 1;
    if (fir_is(self, "root_raised_cosine"))
        return symbol_rate * root_raised_cosine(m * symbol_rate, self->rolloff);
    if (fir_is(self, "gaussian"))
        return exp(-2 * pow(M_PI * cutoff * m, 2) / M_LN2);

    double tap = ideal_lowpass(cutoff, m);
    if (fir_is_band(self))
        tap = ideal_lowpass(self->upper_cutoff / self->rate, m) - tap;
    if (fir_passes_highest(self))
        tap = (m == 0 ? 1 : 0) - tap;
    return self->transition > 0
               ? tap * window_weight("kaiser", kaiser_beta_for(self->attenuation), i, self->length - 1)
               : tap * window_weight(self->window, self->beta, i, self->length - 1);
}

// Fills in `length` taps, or else gives false and the reason.
DESIGN_FUNCTION bool design_fir(const fir_design *self, double *taps, design_fault *fault)
{
    if (!check_fir_design(self, fault))
        return false;
    const double passed = fir_is(self, "highpass") ? 0.5
                          : fir_is(self, "bandpass")
                              ? (self->cutoff / self->rate + self->upper_cutoff / self->rate) / 2
                              : 0;
    double response = 0;
    for (size_t i = 0; i < self->length; ++i) {
        taps[i] = designed_tap(self, i);
        response += taps[i] * cos(2 * M_PI * passed * ((double)i - fir_middle(self)));
    }
    if (!self->normalize)
        return true;
    for (size_t i = 0; i < self->length; ++i)
        taps[i] /= response;
    return fabs(response) > 1e-14 ||
           refuse(fault, "the window leaves nothing of this %s filter", self->design);
}

// A low-pass filter that meets a specification, if `length` is enough for it.
static inline fir_design lowpass_design(double rate, size_t length, double cutoff, double transition,
                                        double attenuation)
{
    return (fir_design){.design = "lowpass",
                        .rate = rate,
                        .length = length,
                        .middle = -1,
                        .cutoff = cutoff,
                        .transition = transition,
                        .attenuation = attenuation,
                        .window = "kaiser",
                        .normalize = true};
}
