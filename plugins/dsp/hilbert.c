// dsp.hilbert: the real part of each output is the item in the middle of the window, and a filter gives the
// other.
#include "dsp_hilbert.gen.h"

typedef dsp_hilbert_in_item item;

#include "design/window_shapes.h"
#include "filter.h"

danbi_status dsp_hilbert_init(dsp_hilbert_kernel *k)
{
    const size_t length = k->params.length;
    const size_t middle = length / 2;
    if (length % 2 == 0)
        return danbi_fail(k, "length is %zu, but must be odd", length);
    double *taps = calloc(length, sizeof *taps);
    if (taps) {
        for (size_t i = 1 - middle % 2; i < length; i += 2)
            taps[i] = 2 / (M_PI * ((double)i - (double)middle)) * window_weight("hamming", 0, i, length - 1);
        const size_t channels = k->params.channels;
        k->state =
            filter_new((filter_shape){channels, 1, k->rates.in.peek / channels - 1}, taps, NULL, length);
    }
    free(taps);
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_hilbert_fire(const dsp_hilbert_kernel *k, size_t n)
{
    const size_t channels = k->params.channels, lasting = filter_scratch(k->state, n);
    char *scratch = danbi_scratch(k, lasting + n * channels * sizeof(item), NULL);
    item *turned = (item *)(scratch + lasting);
    filter_run(k->state, k->first, k->in, turned, n, scratch);
    const item *middle = k->in + k->rates.in.peek - (k->params.length / 2 + 1) * channels;
    for (size_t i = 0; i < n * channels; ++i)
        k->out[i] = __builtin_complex(middle[i], turned[i]);
    return DANBI_OK;
}

danbi_status dsp_hilbert_finish(const dsp_hilbert_kernel *k)
{
    filter_free(k->state);
    return DANBI_OK;
}
