// dsp.stereo_multiplex: the pilot's phase follows from a frame's number, so firings need no order.
#include "dsp_stereo_multiplex.gen.h"

typedef dsp_stereo_multiplex_in_item item;

#include "../common/phase_ramp.h"
#include "stereo.h"

static bool add_bands(const dsp_stereo_multiplex_kernel *k, band_filters *filters, design_fault *fault)
{
    const size_t length = k->rates.in.peek / 2;
    if (k->params.channels != 2)
        return refuse(fault, "the input must have two channels; flow.duplicate makes them of one");
    return check_multiplex_rate(k->params.sample_rate, fault) &&
           add_band(filters, (filter_shape){2, 1, length - 1}, sound_lowpass(k->params.sample_rate, length),
                    0, fault);
}

DEFINE_BAND_HOOKS(dsp_stereo_multiplex)

danbi_status dsp_stereo_multiplex_fire(const dsp_stereo_multiplex_kernel *k, size_t n)
{
    const item *sound = RUN_BAND_FILTERS(k, n);
    const phase_ramp turns = {.step = (uint64_t)(PILOT_HZ * 0x1p64L / k->params.sample_rate)};
    const double pilot = k->params.pilot;
    for (size_t i = 0; i < n; ++i) {
        const double angle = (double)(int64_t)turns_at(turns, k->first + i) * (2 * M_PI * 0x1p-64);
        const double left = sound[2 * i], right = sound[2 * i + 1], sine = sin(angle);
        const double both = (left + right) / 2 + (left - right) * sine * cos(angle);
        k->out[i] = (item)((1 - pilot) * both + pilot * sine);
    }
    return DANBI_OK;
}
