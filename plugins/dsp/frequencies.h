// What a frequency means to a kernel whose sample_rate may be unknown, which is 0: it is then in cycles per
// item.
#pragma once

#include <danbi/kernel.h>

#include <math.h>

#define RATE_OF(k) ((k)->params.sample_rate > 0 ? (k)->params.sample_rate : 1)

// Fails the run if the parameter can only be meant in hertz, though no sample rate is known.
#define CHECK_UNIT(k, name) check_unit((k)->danbi_self, (k)->params.sample_rate, #name, (k)->params.name)

// Fails the run unless the parameter lies strictly between `low`, which is named `low_name`, and half of the
// rate.
#define CHECK_EDGE(k, name, low, low_name)                                                                   \
    (CHECK_UNIT(k, name) != DANBI_OK ? DANBI_FAILED                                                          \
     : (k)->params.name > (low) && (k)->params.name < RATE_OF(k) / 2                                         \
         ? DANBI_OK                                                                                          \
         : danbi_fail(k, #name " is %g, but must lie between %s and half of the sample_rate %g",             \
                      (k)->params.name, low_name, RATE_OF(k)))

static inline danbi_status check_unit(danbi_firing *firing, double sample_rate, const char *name,
                                      double frequency)
{
    if (sample_rate > 0 || fabs(frequency) <= 0.5)
        return DANBI_OK;
    return danbi_firing_fail(
        firing,
        "%s is %g, but the input's sample rate is unknown, so frequencies are in cycles per item "
        "and at most 0.5: set sample_rate here or on the source",
        name, frequency);
}
