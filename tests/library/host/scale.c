// Pairs each item with its multiple, and passes it on as well.
#include "scale.gen.h"

danbi_status scale_init(scale_kernel *k)
{
    return k->params.gain == 0 ? danbi_fail(k, "a gain of 0 loses the items") : DANBI_OK;
}

danbi_status scale_fire(const scale_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        k->out[i] = (point){k->in[i], k->params.gain * k->in[i]};
        k->copy[i] = k->in[i];
    }
    return DANBI_OK;
}
