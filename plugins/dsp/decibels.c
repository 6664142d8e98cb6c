// dsp.decibels: the power of each item on a logarithmic scale.
#include "dsp_decibels.gen.h"

#include <math.h>

danbi_status dsp_decibels_check_change(const dsp_decibels_kernel *k)
{
    return k->params.reference > 0 ? DANBI_OK : danbi_fail(k, "reference must be above 0");
}

danbi_status dsp_decibels_init(dsp_decibels_kernel *k)
{
    return dsp_decibels_check_change(k);
}

danbi_status dsp_decibels_fire(const dsp_decibels_kernel *k, size_t n)
{
    const double offset = 20 * log10(k->params.reference);
    for (size_t i = 0; i < n; ++i) {
        const double re = __real__ k->in[i], im = __imag__ k->in[i];
        const double level = 10 / M_LN10 * log(re * re + im * im) - offset;
        k->out[i] = (dsp_decibels_out_item)(level < k->params.lowest ? k->params.lowest : level);
    }
    return DANBI_OK;
}
