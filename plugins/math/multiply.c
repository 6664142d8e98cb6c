// math.multiply: multiplies in the order of the ports.
#include "math_multiply.gen.h"

#include "product.h"

#define LISTED(port) k->port,

typedef math_multiply_out_item item;

danbi_status math_multiply_fire(const math_multiply_kernel *k, size_t n)
{
    const item *const inputs[] = {math_multiply_in_each(LISTED)};
    for (size_t i = 0; i < n; ++i) {
        item result = inputs[0][i];
        for (size_t j = 1; j < math_multiply_ways; ++j)
            result = PRODUCT(item, result, inputs[j][i]);
        k->out[i] = result;
    }
    return DANBI_OK;
}
