// math.zip: math.map for two streams.
#include "math_zip.gen.h"

#include "expression.h"

danbi_status math_zip_fire(const math_zip_kernel *k, size_t n)
{
    COEFFICIENTS(k);
    for (size_t firing = 0; firing < n; ++firing) {
        VARIABLE math_zip_in0_item x = k->in0[firing], y = k->in1[firing];
        VARIABLE int64_t i = (int64_t)(k->first + firing);
        const __auto_type value = +math_zip_expression;
        k->out[firing] = NEAREST(math_zip_out_item, value);
    }
    return DANBI_OK;
}
