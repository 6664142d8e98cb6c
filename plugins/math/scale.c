// math.scale: computes in the precision of the items.
#include "math_scale.gen.h"

#include "../common/number.h"

typedef math_scale_out_item item;
typedef __typeof__(__real__(item) 0) part;

danbi_status math_scale_fire(const math_scale_kernel *k, size_t n)
{
    const part gain = (part)k->params.gain, offset = (part)k->params.offset;
    // In a cycle's compiled loop, adding zero would lengthen every lap. It changes nothing but -0.
    if (__builtin_constant_p(n) && n == 1 && !IS_COMPLEX(item) && offset == 0) {
        const part product = __real__ k->in[0] * gain;
        if (__builtin_expect_with_probability(product != 0, 1, 0.9999)) {
            k->out[0] = product;
            return DANBI_OK;
        }
    }
    for (size_t i = 0; i < n; ++i)
        k->out[i] = FROM_PARTS(item, __real__ k->in[i] * gain + offset, __imag__ k->in[i] * gain);
    return DANBI_OK;
}
