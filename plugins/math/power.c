// math.power: the squared magnitude of each item.
#include "math_power.gen.h"

danbi_status math_power_fire(const math_power_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        const math_power_out_item re = __real__ k->in[i], im = __imag__ k->in[i];
        k->out[i] = re * re + im * im;
    }
    return DANBI_OK;
}
