// dsp.window: cuts a stream into segments, which may overlap, and weights each.
#include "dsp_window.gen.h"

typedef dsp_window_in_item item;

#include "design/window_shapes.h"
#include "vector.h"

#include <stdlib.h>

danbi_status dsp_window_init(dsp_window_kernel *k)
{
    const size_t channels = k->params.channels, size = k->rates.out.push / channels;
    const size_t span = k->params.periodic && size > 1 ? size : size - 1;
    real *weights = k->state = calloc(size * channels, sizeof(item)); // one for each real of a segment
    if (!weights)
        return danbi_fail(k, "out of memory");
    for (size_t i = 0; i < size; ++i) {
        const real weight = k->params.weights_count > 0
                                ? k->params.weights[i]
                                : (real)window_weight(k->params.shape, k->params.beta, i, span);
        for (size_t each = 0; each < channels * PARTS; ++each)
            *weights++ = weight;
    }
    return DANBI_OK;
}

danbi_status dsp_window_fire(const dsp_window_kernel *k, size_t n)
{
    const real *weights = k->state;
    for (size_t segment = 0; segment < n; ++segment) {
        const real *in = (const real *)(k->in + segment * k->rates.in.pop);
        real *out = (real *)(k->out + segment * k->rates.out.push);
        for (size_t i = 0; i < k->rates.out.push * PARTS; ++i)
            out[i] = in[i] * weights[i];
    }
    return DANBI_OK;
}

danbi_status dsp_window_finish(const dsp_window_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
