// dsp.hilbert: two real filters give the two parts of each output, a plain delay and a quarter turn.
#include "dsp_hilbert.gen.h"

typedef dsp_hilbert_in_item item;

#include "polyphase.h"
#include "window_shapes.h"

danbi_status dsp_hilbert_init(dsp_hilbert_kernel *k)
{
    const size_t length = k->params.length;
    const size_t middle = length / 2;
    if (length % 2 == 0)
        return danbi_fail(k, "length is %zu, but must be odd", length);
    double *taps = calloc(length, sizeof *taps);
    if (taps) {
        for (size_t i = 1 - middle % 2; i < length; i += 2)
            taps[i] = 2 / (M_PI * ((double)middle - (double)i)) * window_weight("hamming", 0, i, length - 1);
        const phase_taps parts[] = {{&(double){1}, 1, 1, middle}, {taps, length, 1, 0}};
        k->state = polyphase_new(1, length, parts, 2);
    }
    free(taps);
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_hilbert_fire(const dsp_hilbert_kernel *k, size_t n)
{
    polyphase_run(k->state, k->in, (item *)k->out, n, danbi_scratch(k, polyphase_workspace(k->state), NULL));
    return DANBI_OK;
}

danbi_status dsp_hilbert_finish(const dsp_hilbert_kernel *k)
{
    polyphase_free(k->state);
    return DANBI_OK;
}
