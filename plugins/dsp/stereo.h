// The figures of stereo FM broadcasting, for the kernels at both ends.
#pragma once

#include "band_filters.h"

// The sound is flat up to SOUND_HZ, and has stopped SOUND_TRANSITION_HZ further on, short of the pilot.
enum { PILOT_HZ = 19000, SOUND_HZ = 15000, SOUND_TRANSITION_HZ = 3500 };

// The share of the full deviation that the sound gets beside the usual pilot.
#define SOUND_SHARE 0.9

static inline bool check_multiplex_rate(double rate, design_fault *fault)
{
    if (rate == 0)
        return refuse(fault, "the input's sample rate is unknown; set sample_rate");
    return rate >= 6 * PILOT_HZ ||
           refuse(fault, "the sample rate is %g, but stereo FM needs at least %d", rate, 6 * PILOT_HZ);
}

static inline fir_design sound_lowpass(double rate, size_t length)
{
    return lowpass_design(rate, length, SOUND_HZ + SOUND_TRANSITION_HZ / 2.0, SOUND_TRANSITION_HZ,
                          BAND_ATTENUATION);
}
