// math.least: the least item of each frame.
#include "math_least.gen.h"

#include "../common/number.h"

typedef math_least_out_item item;

danbi_status math_least_fire(const math_least_kernel *k, size_t n)
{
    const size_t length = k->rates.in.pop;
    for (size_t i = 0; i < n; ++i) {
        const math_least_in_item *frame = k->in + i * length;
        item least = frame[0];
        for (size_t j = 1; j < length; ++j)
            least = LESSER(least, frame[j]);
        k->out[i] = least;
    }
    return DANBI_OK;
}
