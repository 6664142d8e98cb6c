// math.add: sums in the order of the ports.
#include "math_add.gen.h"

#include "../common/number.h"

#define LISTED(port) k->port,

typedef math_add_out_item item;

danbi_status math_add_fire(const math_add_kernel *k, size_t n)
{
    const item *const inputs[] = {math_add_in_each(LISTED)};
    for (size_t i = 0; i < n; ++i) {
        item result = inputs[0][i];
        for (size_t j = 1; j < math_add_ways; ++j)
            result = (item)((WRAPPING(item))result + (WRAPPING(item))inputs[j][i]);
        k->out[i] = result;
    }
    return DANBI_OK;
}
