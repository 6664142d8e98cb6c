// The sum of each window, times a gain.
#include "smooth.gen.h"

#include "jitter.h"

danbi_status smooth_fire(const smooth_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        const int64_t *window = k->in + i * k->rates.in.pop;
        jitter(window[0]);
        k->out[i] = 0;
        for (size_t j = 0; j < k->rates.in.peek; ++j)
            k->out[i] += k->params.gain * window[j];
    }
    return DANBI_OK;
}
