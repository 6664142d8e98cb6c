// math.sum: adds in 64 bits, and rounds once.
#include "math_sum.gen.h"

#include "wide.h"

typedef math_sum_out_item item;

danbi_status math_sum_fire(const math_sum_kernel *k, size_t n)
{
    const size_t length = k->rates.in.pop;
    for (size_t i = 0; i < n; ++i) {
        const math_sum_in_item *frame = k->in + i * length;
        WIDE(item) sum = 0;
        for (size_t j = 0; j < length; ++j)
            sum += (WIDE(item))frame[j];
        k->out[i] = (item)sum;
    }
    return DANBI_OK;
}
