// dsp.squelch: gives zeros while the signal is weak, so that the stream keeps its rate.
#include "dsp_squelch.gen.h"

#include "follower.h"

#include <stdlib.h>

danbi_status dsp_squelch_init(dsp_squelch_kernel *k)
{
    if (!(k->params.sample_rate > 0))
        return danbi_fail(k, "sample_rate must be above 0");
    k->state = calloc(1, sizeof(double));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_squelch_fire(const dsp_squelch_kernel *k, size_t n)
{
    const double remaining = remaining_after_one(k->params.time_constant, k->params.sample_rate);
    const double threshold = pow(10, k->params.threshold / 10);
    double level = *(double *)k->state;
    for (size_t i = 0; i < n; ++i) {
        level = follow(level, power_of(k->in[i]), remaining);
        k->out[i] = level >= threshold ? k->in[i] : 0;
    }
    *(double *)k->state = level;
    return DANBI_OK;
}

danbi_status dsp_squelch_finish(const dsp_squelch_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
