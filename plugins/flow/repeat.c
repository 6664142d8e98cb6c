// flow.repeat: each item several times.
#include "flow_repeat.gen.h"

danbi_status flow_repeat_fire(const flow_repeat_kernel *k, size_t n)
{
    const size_t times = k->rates.out.push;
    for (size_t i = 0; i < n; ++i)
        for (size_t j = 0; j < times; ++j)
            k->out[i * times + j] = k->in[i];
    return DANBI_OK;
}
