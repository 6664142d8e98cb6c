// dsp.am_demodulate: an envelope detector that measures the envelope against the carrier's strength.
#include "dsp_am_demodulate.gen.h"

#include "follower.h"
#include "frequencies.h"

danbi_status dsp_am_demodulate_init(dsp_am_demodulate_kernel *k)
{
    k->state = calloc(k->params.channels, sizeof(double));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_am_demodulate_fire(const dsp_am_demodulate_kernel *k, size_t n)
{
    const double remaining = remaining_after_one(k->params.time_constant, SAMPLE_RATE_OF(k));
    const size_t channels = k->params.channels;
    double *carriers = k->state;
    for (size_t channel = 0; channel < channels; ++channel) {
        double carrier = carriers[channel];
        for (size_t frame = 0, i = channel; frame < n; ++frame, i += channels) {
            // At first the mean is that of all items so far, so the stream does not start with a thump.
            const double of_all = 1 - 1 / (double)(k->first + frame + 1);
            const double magnitude = sqrt(power_of(k->in[i]));
            carrier = follow(carrier, magnitude, of_all < remaining ? of_all : remaining);
            const double depth = carrier > 0 ? magnitude / carrier - 1 : magnitude;
            k->out[i] = (dsp_am_demodulate_out_item)(k->params.gain * depth);
        }
        carriers[channel] = carrier;
    }
    return DANBI_OK;
}

danbi_status dsp_am_demodulate_finish(const dsp_am_demodulate_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
