// flow.convert: without a scale or an offset, integers never pass through a double, and stay exact.
#include "flow_convert.gen.h"

#include "../common/number.h"

typedef flow_convert_out_item result;

danbi_status flow_convert_init(flow_convert_kernel *k)
{
    if (IS_COMPLEX(flow_convert_in_item) && !IS_COMPLEX(result))
        return danbi_fail(k,
                          "it would lose the imaginary parts; use math.real, math.abs or math.unpair first");
    return DANBI_OK;
}

danbi_status flow_convert_fire(const flow_convert_kernel *k, size_t n)
{
    if (k->params.scale == 1 && k->params.offset == 0) {
        for (size_t i = 0; i < n; ++i)
            k->out[i] = NEAREST(result, k->in[i]);
        return DANBI_OK;
    }
    for (size_t i = 0; i < n; ++i) {
        const double re = (double)__real__ k->in[i] * k->params.scale + k->params.offset;
        const double im = (double)__imag__ k->in[i] * k->params.scale;
        k->out[i] = IS_COMPLEX(result) ? FROM_PARTS(result, re, im) : NEAREST(result, re);
    }
    return DANBI_OK;
}
