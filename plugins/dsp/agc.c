// dsp.agc: divides the signal by its own recent strength.
#include "dsp_agc.gen.h"

#include "follower.h"
#include "frequencies.h"

danbi_status dsp_agc_change(const dsp_agc_kernel *k, const dsp_agc_kernel *old)
{
    follower_retime(old->state, k->params.attack, k->params.decay, RATE_OF(k));
    return DANBI_OK;
}

danbi_status dsp_agc_init(dsp_agc_kernel *k)
{
    const double level = k->params.reference * k->params.reference; // a gain of 1 to begin with
    k->state = follower_new(level, k->params.channels);
    return k->state ? dsp_agc_change(k, k) : danbi_fail(k, "out of memory");
}

danbi_status dsp_agc_fire(const dsp_agc_kernel *k, size_t n)
{
    follower *self = k->state;
    const double rising = self->rising, falling = self->falling;
    const size_t channels = k->params.channels;
    for (size_t channel = 0; channel < channels; ++channel) {
        double level = self->levels[channel];
        for (size_t i = channel; i < n * channels; i += channels) {
            const double power = power_of(k->in[i]);
            level = follow(level, power, power > level ? rising : falling);
            const double gain = k->params.reference / sqrt(level);
            k->out[i] =
                (dsp_agc_out_item)(k->in[i] * (gain < k->params.max_gain ? gain : k->params.max_gain));
        }
        self->levels[channel] = level;
    }
    return DANBI_OK;
}

danbi_status dsp_agc_finish(const dsp_agc_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
