// What dsp.ssb_modulate and dsp.ssb_demodulate share: the pair of filters for one sideband. The kernel has
// first named its struct `kernel`.
#pragma once

#include "band_filters.h"
#include "frequencies.h"

static fir_design lowpass_of(const kernel *k)
{
    const double transition = k->params.transition;
    return lowpass_design(SAMPLE_RATE_OF(k), k->params.length,
                          (k->params.high - k->params.low + transition) / 2, transition, BAND_ATTENUATION);
}

DSP_SETUP bool check_sideband(const kernel *k, design_fault *fault)
{
    const fir_design lowpass = lowpass_of(k);
    if (k->params.high <= k->params.low)
        return refuse(fault, "high must be above low");
    if (k->params.high + k->params.transition > lowpass.rate / 2)
        return refuse(fault, "high and transition add up to %g, above half of the sample_rate %g",
                      k->params.high + k->params.transition, lowpass.rate);
    if (2 * k->params.low < k->params.transition)
        return refuse(fault,
                      "low must be at least half of the transition %g, or the other sideband gets through",
                      k->params.transition);
    if (lowpass.length % 2 == 0)
        return refuse(fault, "length is %zu, but must be odd", lowpass.length);
    return check_fir_design(&lowpass, fault);
}

DSP_SETUP bool add_bands(const kernel *k, band_filters *filters, design_fault *fault)
{
    const size_t channels = k->params.channels;
    const double centre = (k->params.low + k->params.high) / 2;
    return check_sideband(k, fault) &&
           add_band(filters, (filter_shape){channels, 1, k->rates.in.peek / channels - 1}, lowpass_of(k),
                    strcmp(k->params.sideband, "upper") == 0 ? centre : -centre, fault);
}

// All of the kernel but its fire.
#define DEFINE_SIDEBAND_HOOKS(function)                                                                      \
    DEFINE_BAND_HOOKS(function)                                                                              \
                                                                                                             \
    danbi_status function##_check_change(const kernel *k)                                                    \
    {                                                                                                        \
        design_fault fault;                                                                                  \
        return check_sideband(k, &fault) ? DANBI_OK : danbi_fail(k, "%s", fault.text);                       \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_change(const kernel *k, const kernel *old)                                       \
    {                                                                                                        \
        band_filters *self = old->state, next = {0};                                                         \
        design_fault fault;                                                                                  \
        if (!add_bands(k, &next, &fault)) {                                                                  \
            band_filters_release(&next);                                                                     \
            return danbi_fail(k, "%s", fault.text);                                                          \
        }                                                                                                    \
        for (size_t i = 0; i < next.count; ++i)                                                              \
            filter_replace(self->filters[i], next.filters[i]);                                               \
        return DANBI_OK;                                                                                     \
    }
