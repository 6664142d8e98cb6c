// Multiplies each row's spectrum by a row of the buffer, which is a filter applied in the frequency domain.
#include "equalize.gen.h"

enum { BINS = 64 };

danbi_status equalize_init(equalize_kernel *k)
{
    if (k->weights_count == 0 || k->weights_count % BINS != 0)
        return danbi_fail(k, "the buffer has %zu weights, but needs whole rows of %d", k->weights_count,
                          BINS);
    return DANBI_OK;
}

danbi_status equalize_fire(const equalize_kernel *k, size_t n)
{
    for (size_t row = 0; row < n; ++row) {
        // k->first numbers this call's first firing, whichever worker makes the call.
        const float *w = (const float *)(k->weights + (k->first + row) * BINS % k->weights_count);
        const float *x = (const float *)(k->in + row * BINS);
        float *y = (float *)(k->out + row * BINS);
        for (size_t i = 0; i < 2 * BINS; i += 2) {
            y[i] = x[i] * w[i] - x[i + 1] * w[i + 1];
            y[i + 1] = x[i] * w[i + 1] + x[i + 1] * w[i];
        }
    }
    return DANBI_OK;
}
