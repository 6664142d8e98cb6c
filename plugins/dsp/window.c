// dsp.window: cuts a stream into frames, which may overlap, and weights each.
#include "dsp_window.gen.h"

typedef dsp_window_in_item item;

#include "vector.h"
#include "window_shapes.h"

#include <stdlib.h>

danbi_status dsp_window_init(dsp_window_kernel *k)
{
    const size_t size = k->rates.out.push;
    const size_t span = k->params.periodic && size > 1 ? size : size - 1;
    real *weights = k->state = calloc(size, sizeof(item)); // one for each real of a frame
    if (!weights)
        return danbi_fail(k, "out of memory");
    for (size_t i = 0; i < size * PARTS; ++i)
        weights[i] = k->params.weights_count > 0
                         ? k->params.weights[i / PARTS]
                         : (real)window_weight(k->params.shape, k->params.beta, i / PARTS, span);
    return DANBI_OK;
}

danbi_status dsp_window_fire(const dsp_window_kernel *k, size_t n)
{
    const real *weights = k->state;
    for (size_t frame = 0; frame < n; ++frame) {
        const real *in = (const real *)(k->in + frame * k->rates.in.pop);
        real *out = (real *)(k->out + frame * k->rates.out.push);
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
