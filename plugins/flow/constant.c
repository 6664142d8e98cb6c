// flow.constant: one value again and again.
#include "flow_constant.gen.h"

#include "generator.h"

DEFINE_GENERATOR_INIT(flow_constant)

danbi_status flow_constant_fire(const flow_constant_kernel *k, size_t n)
{
    const flow_constant_out_item value = NEAREST(flow_constant_out_item, k->params.value);
    for (size_t i = 0; i < n; ++i)
        k->out[i] = value;
    return DANBI_OK;
}
