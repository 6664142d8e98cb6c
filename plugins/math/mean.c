// math.mean: adds in 64 bits, and rounds once.
#include "math_mean.gen.h"

#include "wide.h"

typedef math_mean_out_item item;

danbi_status math_mean_fire(const math_mean_kernel *k, size_t n)
{
    const size_t length = k->rates.in.pop;
    for (size_t i = 0; i < n; ++i) {
        const math_mean_in_item *frame = k->in + i * length;
        WIDE(item) sum = 0;
        for (size_t j = 0; j < length; ++j)
            sum += frame[j];
        k->out[i] = (item)(sum / (double)length);
    }
    return DANBI_OK;
}
