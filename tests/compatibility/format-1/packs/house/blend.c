// A generic library kernel with a counted port and a compiled-in expression.
#include "house_blend.gen.h"

danbi_status house_blend_fire(const house_blend_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        house_blend_out_item sum = k->bias[0];
#define ADD(port) sum += k->port[i * k->rates.port.pop];
        house_blend_in_each(ADD);
        k->out[i] = (k->params.sign[0] == 'p' ? 1 : -1) * (house_blend_rule);
    }
    return DANBI_OK;
}
