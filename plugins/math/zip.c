// math.zip: math.map for two streams.
#include "math_zip.gen.h"

#include "../common/channels.h"
#include "expression.h"

typedef math_zip_out_item result;

FOR_ANY_CHANNELS void zip_items(const math_zip_kernel *k, size_t n, size_t channel_count)
{
    COEFFICIENTS(k);
    for (size_t firing = 0; firing < n; ++firing) {
        VARIABLE math_zip_in0_item x = k->in0[firing], y = k->in1[firing];
        PLACE(k, k->first + firing, channel_count);
        k->out[firing] = RESULT(math_zip_expression);
    }
}

danbi_status math_zip_fire(const math_zip_kernel *k, size_t n)
{
    WITH_CHANNELS((size_t)k->params.channels, zip_items, k, n);
    return DANBI_OK;
}
