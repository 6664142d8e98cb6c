// dsp.ssb_modulate: the pair of filters gives the two parts of each output.
#include "dsp_ssb_modulate.gen.h"

typedef dsp_ssb_modulate_kernel kernel;
typedef dsp_ssb_modulate_in_item item;

#include "sideband.h"

DEFINE_SIDEBAND_HOOKS(dsp_ssb_modulate)

danbi_status dsp_ssb_modulate_fire(const kernel *k, size_t n)
{
    const size_t count = n * k->params.channels;
    const item *re = RUN_BAND_FILTERS(k, n), *im = re + count;
    for (size_t i = 0; i < count; ++i)
        k->out[i] = __builtin_complex(re[i], im[i]);
    return DANBI_OK;
}
