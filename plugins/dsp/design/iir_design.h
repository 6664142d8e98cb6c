// Designs recursive filters as second-order sections. An analogue filter's roots are moved to the wanted
// band, and mapped by z = (1 + s) / (1 - s).
#pragma once

#include "fault.h"
#include "prototypes.h"

#include <string.h>

// The fields are the parameters of dsp.iir.
typedef struct {
    const char *design, *family;
    double rate; // by which the frequencies count
    size_t order;
    double cutoff, upper_cutoff;
    double ripple, attenuation;
    double q, gain_db;
} iir_design;

// (b[0] + b[1] / z + b[2] / z^2) / (1 + a[1] / z + a[2] / z^2), laid out as a row of SciPy's sections.
typedef struct {
    double b[3], a[3];
} iir_section;

enum { MOST_IIR_SECTIONS = 64 }; // This is also the highest order.

static inline bool iir_is(const iir_design *self, const char *name)
{
    return strcmp(self->design, name) == 0 || strcmp(self->family, name) == 0;
}

static inline bool iir_is_band(const iir_design *self)
{
    return iir_is(self, "bandpass") || iir_is(self, "bandstop");
}

static inline bool iir_has_family(const iir_design *self)
{
    return iir_is_band(self) || iir_is(self, "lowpass") || iir_is(self, "highpass");
}

static inline size_t iir_section_count(const iir_design *self)
{
    return !iir_has_family(self) ? 1 : iir_is_band(self) ? self->order : (self->order + 1) / 2;
}

static inline void scale_section(iir_section *section, double gain)
{
    for (int i = 0; i < 3; ++i)
        section->b[i] *= gain;
}

// ---- Filters of a family ----

// Where a design's edges lie on the analogue axis.
typedef struct {
    bool is_band;
    bool is_inverse; // high-pass or band-stop
    double low, high;
} analogue_band;

typedef struct {
    double complex first, second;
} root_pair;

static inline double complex digital(double complex s)
{
    return (1 + s) / (1 - s);
}

static inline root_pair with_conjugate(double complex z)
{
    return (root_pair){z, conj(z)};
}

// Sets `c` to the polynomial in 1 / z that has these two roots, and gives its magnitude at `z`.
DESIGN_FUNCTION double set_roots(double *c, root_pair roots, double complex z)
{
    c[0] = 1;
    c[1] = -creal(roots.first + roots.second);
    c[2] = creal(roots.first * roots.second);
    return cabs((z - roots.first) * (z - roots.second));
}

// The section has a gain of 1 where the prototype's frequency 0 has gone.
DESIGN_FUNCTION iir_section section_of(const analogue_band *band, root_pair zeros, root_pair poles)
{
    const double complex passed = band->is_band && !band->is_inverse
                                      ? digital(I * sqrt(band->low * band->high))
                                  : band->is_inverse && !band->is_band ? -1
                                                                       : 1;
    iir_section section;
    const double gain = set_roots(section.a, poles, passed) / set_roots(section.b, zeros, passed);
    scale_section(&section, gain);
    return section;
}

// In a band, each root splits into one above the middle, which comes first, and one below.
DESIGN_FUNCTION root_pair split_root(const analogue_band *band, double complex root)
{
    const double complex half = root * (band->high - band->low) / 2;
    const double complex spread = csqrt(half * half - band->low * band->high);
    const double complex upper = cabs(half + spread) >= cabs(half - spread) ? half + spread : half - spread;
    return (root_pair){digital(upper), digital(band->low * band->high / upper)};
}

// Makes the sections for some roots of the prototype, and gives the place of the next.
DESIGN_FUNCTION iir_section *add_sections(const analogue_band *band, prototype_roots roots, bool is_real,
                                          iir_section *next)
{
    const double complex pole = band->is_inverse ? 1 / roots.pole : roots.pole;
    const bool is_finite = band->is_inverse || roots.inverse_zero != 0;
    const double complex zero =
        I * (band->is_inverse || !is_finite ? roots.inverse_zero : 1 / roots.inverse_zero);
    if (!band->is_band) {
        root_pair zeros = with_conjugate(is_finite ? digital(band->low * zero) : -1);
        root_pair poles = with_conjugate(digital(band->low * pole));
        if (is_real)
            zeros.second = poles.second = 0;
        *next++ = section_of(band, zeros, poles);
        return next;
    }
    const root_pair poles = split_root(band, pole);
    const root_pair zeros = is_finite ? split_root(band, zero) : (root_pair){1, -1};
    if (is_real) {
        *next++ = section_of(band, zeros, poles);
        return next;
    }
    *next++ = section_of(band, is_finite ? with_conjugate(zeros.first) : zeros, with_conjugate(poles.first));
    *next++ =
        section_of(band, is_finite ? with_conjugate(zeros.second) : zeros, with_conjugate(poles.second));
    return next;
}

DESIGN_FUNCTION void design_family(const iir_design *self, iir_section *sections)
{
    const analogue_band band = {.is_band = iir_is_band(self),
                                .is_inverse = iir_is(self, "highpass") || iir_is(self, "bandstop"),
                                .low = tan(M_PI * (self->cutoff / self->rate)),
                                .high = tan(M_PI * (self->upper_cutoff / self->rate))};
    const double order = (double)self->order;
    const double pass_factor = ripple_factor(self->ripple), stop_factor = ripple_factor(self->attenuation);
    const bool is_elliptic = iir_is(self, "elliptic");
    const elliptic_shape shape =
        is_elliptic ? elliptic_shape_of(self->order, pass_factor, stop_factor) : (elliptic_shape){0};
    iir_section *next = sections;
    for (size_t odd = 1; odd <= self->order; odd += 2) {
        const double place = (double)odd / order;
        const prototype_roots roots =
            is_elliptic                  ? elliptic_roots(place, &shape)
            : iir_is(self, "chebyshev1") ? chebyshev1_roots(place, order, pass_factor)
            : iir_is(self, "chebyshev2") ? chebyshev2_roots(place, order, stop_factor)
                                         : butterworth_roots(place);
        next = add_sections(&band, roots, odd == self->order, next);
    }
    // With an even order, a pass band starts at the bottom of its ripple.
    if (self->order % 2 == 0 && (is_elliptic || iir_is(self, "chebyshev1")))
        scale_section(sections, pow(10, -self->ripple / 20));
}

// ---- Single sections ----

// Each polynomial lists the factors of s^2, s and 1, where s = i at the cutoff.
DESIGN_FUNCTION iir_section bilinear(const iir_design *self, const double *above, const double *below)
{
    const double w = tan(M_PI * (self->cutoff / self->rate));
    const double scale = below[0] + below[1] * w + below[2] * w * w;
    iir_section section;
    for (int side = 0; side < 2; ++side) {
        const double *s = side == 0 ? above : below;
        double *z = side == 0 ? section.b : section.a;
        z[0] = (s[0] + s[1] * w + s[2] * w * w) / scale;
        z[1] = 2 * (s[2] * w * w - s[0]) / scale;
        z[2] = (s[0] - s[1] * w + s[2] * w * w) / scale;
    }
    return section;
}

DESIGN_FUNCTION iir_section single_section(const iir_design *self)
{
    const double half = pow(10, self->gain_db / 40); // half of the gain, in decibels
    const double slope = sqrt(half) / self->q;
    if (iir_is(self, "peaking"))
        return bilinear(self, (double[]){1, half / self->q, 1}, (double[]){1, 1 / (half * self->q), 1});
    if (iir_is(self, "low_shelf"))
        return bilinear(self, (double[]){half, half * slope, half * half}, (double[]){half, slope, 1});
    if (iir_is(self, "high_shelf"))
        return bilinear(self, (double[]){half * half, half * slope, half}, (double[]){1, slope, half});
    if (iir_is(self, "allpass"))
        return bilinear(self, (double[]){1, -1 / self->q, 1}, (double[]){1, 1 / self->q, 1});

    // A notch's width is warped too, so that it is exactly cutoff / q, as in SciPy's iirnotch.
    const double angle = 2 * M_PI * self->cutoff / self->rate;
    const double width = 2 * tan(angle / self->q / 2) / sin(angle);
    return bilinear(self, (double[]){1, 0, 1}, (double[]){1, width, 1});
}

// ---- All designs ----

DESIGN_FUNCTION bool check_iir_design(const iir_design *self, design_fault *fault)
{
    const double highest = self->rate / 2;
    if (strcmp(self->design, "none") == 0)
        return refuse(fault, "set exactly one of these: b and a, sections, or design");
    if (!(self->cutoff > 0 && self->cutoff < highest))
        return refuse(fault, "cutoff is %g, but must lie between 0 and half of the sample_rate %g",
                      self->cutoff, self->rate);
    if (iir_is_band(self) && !(self->upper_cutoff > self->cutoff && self->upper_cutoff < highest))
        return refuse(fault, "upper_cutoff is %g, but must lie between cutoff and half of the sample_rate %g",
                      self->upper_cutoff, self->rate);
    if (self->order < 1 || self->order > MOST_IIR_SECTIONS)
        return refuse(fault, "order must be from 1 to %d", MOST_IIR_SECTIONS);
    if (iir_has_family(self) && iir_is(self, "elliptic") && self->attenuation <= self->ripple)
        return refuse(fault, "attenuation must be more than ripple");
    if (iir_is(self, "notch") && self->cutoff / self->q >= highest)
        return refuse(fault,
                      "the notch is cutoff / q = %g wide, which must be less than half of the sample_rate %g",
                      self->cutoff / self->q, self->rate);
    return true;
}

// Fills in iir_section_count sections, or else gives false and the reason.
DESIGN_FUNCTION bool design_iir(const iir_design *self, iir_section *sections, design_fault *fault)
{
    if (!check_iir_design(self, fault))
        return false;
    if (iir_has_family(self))
        design_family(self, sections);
    else
        *sections = single_section(self);
    for (const iir_section *each = sections; each != sections + iir_section_count(self); ++each)
        if (!(each->a[2] < 1 && fabs(each->a[1]) <= 1 + each->a[2] && isfinite(each->b[0])))
            return refuse(fault, "this filter is too sharp to be stable in double precision; lower its %s",
                          iir_has_family(self) ? "order" : "q");
    return true;
}

// ---- The filters of the first order that have kernels of their own ----

static inline bool design_dc_block(double cutoff, double rate, iir_section *section, design_fault *fault)
{
    const iir_design design = {
        .design = "highpass", .family = "butterworth", .rate = rate, .order = 1, .cutoff = cutoff};
    const double edge = tan(M_PI * cutoff / rate);
    *section = (iir_section){{1 / (1 + edge), -1 / (1 + edge)}, {1, (edge - 1) / (1 + edge)}};
    return check_iir_design(&design, fault);
}

// The pole is the analogue one. The zero makes the gains agree at a quarter of the sample rate too, where
// the bilinear transform would lose 2 dB of treble.
static inline bool design_deemphasis(double time_constant, bool inverse, double rate, iir_section *section,
                                     design_fault *fault)
{
    const double items = time_constant * rate;
    if (!(items > 0 && isfinite(items)))
        return refuse(fault, "time_constant must be above 0");
    const double pole = exp(-1 / items);
    const double sum = -expm1(-1 / items);                                   // b0 + b1
    const double squares = (1 + pole * pole) / (1 + pow(M_PI_2 * items, 2)); // b0^2 + b1^2
    const double difference = sqrt(fmax(2 * squares - sum * sum, 0));
    const double b0 = (sum + difference) / 2, b1 = (sum - difference) / 2;
    *section =
        inverse ? (iir_section){{1 / b0, -pole / b0}, {1, b1 / b0}} : (iir_section){{b0, b1}, {1, -pole}};
    return true;
}
