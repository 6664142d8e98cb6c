// math.zip: math.map for two streams.
#include "math_zip.gen.h"

#include "../common/channels.h"
#include "expression.h"

#include <danbi/record_expression.h>

typedef math_zip_out_item result;

FOR_ANY_CHANNELS danbi_status zip_items(const math_zip_kernel *k, size_t n, size_t channel_count)
{
    COEFFICIENTS(k);
    for (size_t firing = 0; firing < n; ++firing) {
        VARIABLE math_zip_in1_item y = k->in1[firing];
        PLACE(k, k->first + firing, channel_count);
#if defined(math_zip_expression_sets)
        DANBI_BUILD(&k->out[firing], math_zip_expression_sets, k->in0[firing]);
#elif defined(math_zip_to_fields)
        DANBI_COPY(&k->out[firing], math_zip_expression_of(k->in0[firing]));
#else
        k->out[firing] = RESULT(math_zip_expression_of(k->in0[firing]));
#endif
    }
    return DANBI_OK;
}

danbi_status math_zip_fire(const math_zip_kernel *k, size_t n)
{
    return WITH_CHANNELS((size_t)k->params.channels, zip_items, k, n);
}
