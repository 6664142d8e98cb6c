// dsp.agc: divides the signal by its own recent strength.
#include "dsp_agc.gen.h"

#include "follower.h"

#include <stdlib.h>

danbi_status dsp_agc_init(dsp_agc_kernel *k)
{
    if (!(k->params.sample_rate > 0))
        return danbi_fail(k, "sample_rate must be above 0");
    double *level = k->state = malloc(sizeof *level);
    if (!level)
        return danbi_fail(k, "out of memory");
    *level = k->params.reference * k->params.reference; // a gain of 1 to begin with
    return DANBI_OK;
}

danbi_status dsp_agc_fire(const dsp_agc_kernel *k, size_t n)
{
    const double rising = remaining_after_one(k->params.attack, k->params.sample_rate);
    const double falling = remaining_after_one(k->params.decay, k->params.sample_rate);
    double level = *(double *)k->state;
    for (size_t i = 0; i < n; ++i) {
        const double power = power_of(k->in[i]);
        level = follow(level, power, power > level ? rising : falling);
        const double gain = k->params.reference / sqrt(level);
        k->out[i] = (dsp_agc_out_item)(k->in[i] * (gain < k->params.max_gain ? gain : k->params.max_gain));
    }
    *(double *)k->state = level;
    return DANBI_OK;
}

danbi_status dsp_agc_finish(const dsp_agc_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
