// dsp.complex_fir: filters with the taps' real parts and with their imaginary parts, and joins the two.
#include "dsp_complex_fir.gen.h"

typedef dsp_complex_fir_in_item item;

#include "polyphase.h"

enum { BLOCK = 8 * WIDE_TILE * VECTOR_ITEMS };

danbi_status dsp_complex_fir_init(dsp_complex_fir_kernel *k)
{
    const size_t count = k->params.taps_count;
    if (count == 0)
        return danbi_fail(k, "there are no taps");
    double _Complex *taps = calloc(count, sizeof *taps);
    if (taps) {
        for (size_t i = 0; i < count; ++i)
            taps[i] = k->params.taps[k->params.reversed ? count - 1 - i : i];
        const phase_taps parts[] = {{(double *)taps, count, 2, 0}, {(double *)taps + 1, count, 2, 0}};
        k->state = polyphase_new(k->rates.in.pop, k->rates.in.peek, parts, 2);
    }
    free(taps);
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_complex_fir_fire(const dsp_complex_fir_kernel *k, size_t n)
{
    void *workspace = danbi_scratch(k, polyphase_workspace(k->state), NULL);
    item parts[2 * BLOCK];
    for (size_t first = 0; first < n; first += BLOCK) {
        const size_t count = smaller(BLOCK, n - first);
        polyphase_run(k->state, k->in + first * k->rates.in.pop, parts, count, workspace);
        for (size_t i = 0; i < count; ++i) {
            __real__ k->out[first + i] = __real__ parts[2 * i] - __imag__ parts[2 * i + 1];
            __imag__ k->out[first + i] = __imag__ parts[2 * i] + __real__ parts[2 * i + 1];
        }
    }
    return DANBI_OK;
}

danbi_status dsp_complex_fir_finish(const dsp_complex_fir_kernel *k)
{
    polyphase_free(k->state);
    return DANBI_OK;
}
