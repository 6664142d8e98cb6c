// flow.ramp: multiplies rather than adds, so that no error builds up.
#include "flow_ramp.gen.h"

#include "generator.h"

DEFINE_GENERATOR_INIT(flow_ramp)

danbi_status flow_ramp_fire(const flow_ramp_kernel *k, size_t n)
{
    typedef WRAPPING(__typeof__(+k->params.start)) number;
    for (size_t i = 0; i < n; ++i)
        k->out[i] =
            (flow_ramp_out_item)((number)k->params.start + (number)k->params.step * (number)(k->first + i));
    return DANBI_OK;
}
