// dsp.squelch: gives zeros while the signal is weak, so that the stream keeps its rate.
#include "dsp_squelch.gen.h"

#include "follower.h"
#include "frequencies.h"

danbi_status dsp_squelch_change(const dsp_squelch_kernel *k, const dsp_squelch_kernel *old)
{
    follower_retime(old->state, k->params.time_constant, k->params.time_constant, RATE_OF(k));
    return DANBI_OK;
}

danbi_status dsp_squelch_init(dsp_squelch_kernel *k)
{
    k->state = follower_new(0, k->params.channels);
    return k->state ? dsp_squelch_change(k, k) : danbi_fail(k, "out of memory");
}

danbi_status dsp_squelch_fire(const dsp_squelch_kernel *k, size_t n)
{
    follower *self = k->state;
    const double remaining = self->rising, threshold = pow(10, k->params.threshold / 10);
    const size_t channels = k->params.channels;
    for (size_t channel = 0; channel < channels; ++channel) {
        double level = self->levels[channel];
        for (size_t i = channel; i < n * channels; i += channels) {
            level = follow(level, power_of(k->in[i]), remaining);
            k->out[i] = level >= threshold ? k->in[i] : 0;
        }
        self->levels[channel] = level;
    }
    return DANBI_OK;
}

danbi_status dsp_squelch_finish(const dsp_squelch_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
