// dsp.fm_modulate: each item turns the carrier on. The phase is a running sum, so firings take turns.
#include "dsp_fm_modulate.gen.h"

#include <math.h>
#include <stdlib.h>

danbi_status dsp_fm_modulate_init(dsp_fm_modulate_kernel *k)
{
    if (!(k->params.sample_rate > 0))
        return danbi_fail(k, "sample_rate must be above 0");
    k->state = calloc(1, sizeof(double));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_fm_modulate_fire(const dsp_fm_modulate_kernel *k, size_t n)
{
    const double step = k->params.deviation > 0 ? 2 * M_PI * k->params.deviation / k->params.sample_rate : 1;
    double *kept = k->state;
    double phase = *kept;
    for (size_t i = 0; i < n; ++i) {
        phase += step * k->in[i];
        if (fabs(phase) > 16 * M_PI)
            phase = remainder(phase, 2 * M_PI);
        k->out[i] = __builtin_complex(cos(phase), sin(phase));
    }
    *kept = phase;
    return DANBI_OK;
}

danbi_status dsp_fm_modulate_finish(const dsp_fm_modulate_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
