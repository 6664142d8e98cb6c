// dsp.complex_fir: one filter, with complex taps.
#include "dsp_complex_fir.gen.h"

typedef dsp_complex_fir_in_item item;

#include "filter.h"

danbi_status dsp_complex_fir_check_change(const dsp_complex_fir_kernel *k)
{
    return k->params.taps_count > 0 ? DANBI_OK : danbi_fail(k, "there are no taps");
}

DSP_SETUP filter *new_filter(const dsp_complex_fir_kernel *k)
{
    if (dsp_complex_fir_check_change(k) != DANBI_OK)
        return NULL;
    const size_t count = k->params.taps_count;
    double *parts = calloc(2 * count, sizeof *parts);
    for (size_t i = 0; parts && i < count; ++i) {
        const item tap = k->params.taps[k->params.newest_first ? i : count - 1 - i];
        parts[i] = __real__ tap;
        parts[count + i] = __imag__ tap;
    }
    filter *self = parts ? filter_new(FILTER_SHAPE(k, count), parts, parts + count, count) : NULL;
    free(parts);
    if (!self)
        danbi_fail(k, "out of memory");
    return self;
}

DEFINE_FIR_KERNEL(dsp_complex_fir)
