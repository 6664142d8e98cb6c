// dsp.complex_fir: one filter, with complex taps.
#include "dsp_complex_fir.gen.h"

typedef dsp_complex_fir_in_item item;

#include "filter.h"

danbi_status dsp_complex_fir_init(dsp_complex_fir_kernel *k)
{
    const size_t count = k->params.taps_count;
    if (count == 0)
        return danbi_fail(k, "there are no taps");
    double *parts = calloc(2 * count, sizeof *parts);
    if (parts) {
        for (size_t i = 0; i < count; ++i) {
            const item tap = k->params.taps[k->params.newest_first ? i : count - 1 - i];
            parts[i] = __real__ tap;
            parts[count + i] = __imag__ tap;
        }
        k->state = filter_new(FILTER_SHAPE(k, count), parts, parts + count, count);
    }
    free(parts);
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_complex_fir_fire(const dsp_complex_fir_kernel *k, size_t n)
{
    filter_run(k->state, k->first, k->in, k->out, n, danbi_scratch(k, filter_scratch(k->state, n), NULL));
    return DANBI_OK;
}

danbi_status dsp_complex_fir_finish(const dsp_complex_fir_kernel *k)
{
    filter_free(k->state);
    return DANBI_OK;
}
