// flow.keep: one item of each group.
#include "flow_keep.gen.h"

danbi_status flow_keep_init(flow_keep_kernel *k)
{
    if (k->params.offset >= k->params.one_in)
        return danbi_fail(k, "offset is %lld, but must be less than one_in", (long long)k->params.offset);
    return DANBI_OK;
}

danbi_status flow_keep_fire(const flow_keep_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i * k->rates.in.pop + k->params.offset];
    return DANBI_OK;
}
