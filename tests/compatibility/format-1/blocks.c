// The block kernels: their fields, hooks and ways to end.
#include "accumulate.gen.h"
#include "ramp.gen.h"

#include <stdlib.h>
#include <string.h>

danbi_status ramp_init(ramp_kernel *k)
{
    danbi_set_firings(k, 202);
    k->state = strdup(k->params.price);
    return DANBI_OK;
}

danbi_status ramp_fire(const ramp_kernel *k, size_t n)
{
    for (size_t i = 0; i < n * k->rates.out.push; ++i) {
        const uint64_t number = k->first + i;
        k->out[i] = (ramp_out_item)(k->params.gain * (double)number) + k->weights[number % k->weights_count];
    }
    return DANBI_OK;
}

danbi_status ramp_finish(const ramp_kernel *k)
{
    danbi_warn(k, "the price is %s", (const char *)k->state);
    free(k->state);
    return DANBI_OK;
}

danbi_status accumulate_fire(const accumulate_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        if (k->first + i == (uint64_t)k->params.most)
            return danbi_done_after(k, i);
        const total before = k->back[i];
        k->again[i] = (total){before.sum + k->in[i], {before.last[1], (int32_t)k->in[i]}};
        k->out[i] = k->again[i].sum + before.last[0];
    }
    return DANBI_OK;
}
