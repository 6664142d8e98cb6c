// flow.slice: a run of items from each group.
#include "flow_slice.gen.h"

#include <string.h>

danbi_status flow_slice_init(flow_slice_kernel *k)
{
    if (k->params.count > k->params.length - k->params.offset)
        return danbi_fail(k, "offset and count reach past the length of %lld", (long long)k->params.length);
    return DANBI_OK;
}

danbi_status flow_slice_fire(const flow_slice_kernel *k, size_t n)
{
    const size_t count = k->rates.out.push;
    for (size_t i = 0; i < n; ++i)
        memcpy(k->out + i * count, k->in + i * k->rates.in.pop + k->params.offset, count * sizeof *k->in);
    return DANBI_OK;
}
