// math.greatest: the greatest item of each frame.
#include "math_greatest.gen.h"

#include "../common/number.h"

typedef math_greatest_out_item item;

danbi_status math_greatest_fire(const math_greatest_kernel *k, size_t n)
{
    const size_t length = k->rates.in.pop;
    for (size_t i = 0; i < n; ++i) {
        const math_greatest_in_item *frame = k->in + i * length;
        item greatest = frame[0];
        for (size_t j = 1; j < length; ++j)
            greatest = GREATER(greatest, frame[j]);
        k->out[i] = greatest;
    }
    return DANBI_OK;
}
