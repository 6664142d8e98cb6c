// math.min: the least of the inputs.
#include "math_min.gen.h"

#include "../common/number.h"

#define LISTED(port) k->port,

typedef math_min_out_item item;

danbi_status math_min_fire(const math_min_kernel *k, size_t n)
{
    const item *const inputs[] = {math_min_in_each(LISTED)};
    for (size_t i = 0; i < n; ++i) {
        item result = inputs[0][i];
        for (size_t j = 1; j < math_min_ways; ++j)
            result = LESSER(result, inputs[j][i]);
        k->out[i] = result;
    }
    return DANBI_OK;
}
