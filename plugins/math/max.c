// math.max: the greatest of the inputs.
#include "math_max.gen.h"

#include "../common/number.h"

#define LISTED(port) k->port,

typedef math_max_out_item item;

danbi_status math_max_fire(const math_max_kernel *k, size_t n)
{
    const item *const inputs[] = {math_max_in_each(LISTED)};
    for (size_t i = 0; i < n; ++i) {
        item result = inputs[0][i];
        for (size_t j = 1; j < math_max_ways; ++j)
            result = GREATER(result, inputs[j][i]);
        k->out[i] = result;
    }
    return DANBI_OK;
}
