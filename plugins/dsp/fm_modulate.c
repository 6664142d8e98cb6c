// dsp.fm_modulate: each item turns the carrier on. The phase is a running sum, so firings take turns.
#include "dsp_fm_modulate.gen.h"

#include "frequencies.h"

#include <stdlib.h>

danbi_status dsp_fm_modulate_init(dsp_fm_modulate_kernel *k)
{
    k->state = calloc(k->params.channels, sizeof(double));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_fm_modulate_fire(const dsp_fm_modulate_kernel *k, size_t n)
{
    const double step = k->params.deviation > 0 ? 2 * M_PI * k->params.deviation / RATE_OF(k) : 1;
    const size_t channels = k->params.channels;
    double *phases = k->state;
    for (size_t channel = 0; channel < channels; ++channel) {
        double phase = phases[channel];
        for (size_t i = channel; i < n * channels; i += channels) {
            double next = phase + step * k->in[i];
            if (fabs(next) > 16 * M_PI)
                next = remainder(next, 2 * M_PI);
            k->out[i] = __builtin_complex(cos(next), sin(next));
            if (!isnan(next)) // A NaN would stay in the phase for ever.
                phase = next;
        }
        phases[channel] = phase;
    }
    return DANBI_OK;
}

danbi_status dsp_fm_modulate_finish(const dsp_fm_modulate_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
