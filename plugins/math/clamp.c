// math.clamp: NaN passes through.
#include "math_clamp.gen.h"

#include "../common/number.h"

typedef math_clamp_out_item item;

danbi_status math_clamp_check_change(const math_clamp_kernel *k)
{
    return k->params.low <= k->params.high ? DANBI_OK : danbi_fail(k, "low must be at most high");
}

danbi_status math_clamp_init(math_clamp_kernel *k)
{
    return math_clamp_check_change(k);
}

danbi_status math_clamp_fire(const math_clamp_kernel *k, size_t n)
{
    const item low = NEAREST(item, k->params.low), high = NEAREST(item, k->params.high);
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] < low ? low : k->in[i] > high ? high : k->in[i];
    return DANBI_OK;
}
