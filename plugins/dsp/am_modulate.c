// dsp.am_modulate: the signal rides on a carrier at 0 Hz.
#include "dsp_am_modulate.gen.h"

danbi_status dsp_am_modulate_fire(const dsp_am_modulate_kernel *k, size_t n)
{
    const dsp_am_modulate_in_item carrier = k->params.carrier, depth = k->params.depth;
    for (size_t i = 0; i < n; ++i)
        k->out[i] = carrier + depth * k->in[i];
    return DANBI_OK;
}
