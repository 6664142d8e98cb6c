// math.zip: math.map for two streams.
#include "math_zip.gen.h"

#include "expression.h"

typedef math_zip_out_item result;

danbi_status math_zip_fire(const math_zip_kernel *k, size_t n)
{
    COEFFICIENTS(k);
    for (size_t firing = 0; firing < n; ++firing) {
        VARIABLE math_zip_in0_item x = k->in0[firing], y = k->in1[firing];
        VARIABLE int64_t i = (int64_t)(k->first + firing);
        k->out[firing] = RESULT(math_zip_expression);
    }
    return DANBI_OK;
}
