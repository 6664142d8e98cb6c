// flow.pad: zeros after each group.
#include "flow_pad.gen.h"

#include <string.h>

danbi_status flow_pad_init(flow_pad_kernel *k)
{
    if (k->params.padded < k->params.length)
        return danbi_fail(k, "padded is %lld, but must be at least the length", (long long)k->params.padded);
    return DANBI_OK;
}

danbi_status flow_pad_fire(const flow_pad_kernel *k, size_t n)
{
    const size_t length = k->rates.in.pop, padded = k->rates.out.push;
    memset(k->out, 0, n * padded * sizeof *k->out);
    if (length == 1) { // a call for each item would be many times slower
        for (size_t i = 0; i < n; ++i)
            k->out[i * padded] = k->in[i];
        return DANBI_OK;
    }
    for (size_t i = 0; i < n; ++i)
        memcpy(k->out + i * padded, k->in + i * length, length * sizeof *k->in);
    return DANBI_OK;
}
