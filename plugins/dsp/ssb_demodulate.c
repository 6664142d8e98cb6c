// dsp.ssb_demodulate: the sound is the real part of what the sideband's complex filter lets through.
#include "dsp_ssb_demodulate.gen.h"

typedef dsp_ssb_demodulate_kernel kernel;
typedef dsp_ssb_demodulate_in_item item;

#include "sideband.h"

DEFINE_SIDEBAND_HOOKS(dsp_ssb_demodulate)

danbi_status dsp_ssb_demodulate_fire(const kernel *k, size_t n)
{
    const size_t count = n * k->params.channels;
    const item *by_cosine = RUN_BAND_FILTERS(k, n), *by_sine = by_cosine + count;
    for (size_t i = 0; i < count; ++i)
        k->out[i] = (__real__ by_cosine[i] - __imag__ by_sine[i]) / 2;
    return DANBI_OK;
}
