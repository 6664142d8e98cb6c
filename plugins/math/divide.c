// math.divide: in0 / in1, with the two integer divisions that would trap taken apart.
#include "math_divide.gen.h"

#include "../common/number.h"

typedef math_divide_out_item item;

danbi_status math_divide_fire(const math_divide_kernel *k, size_t n)
{
    const bool is_signed_integer = IS_INTEGER(item) && (double)(item)-1 < 0;
    for (size_t i = 0; i < n; ++i) {
        const item x = k->in0[i], y = k->in1[i];
        if (IS_INTEGER(item) && y == 0)
            return danbi_fail(k, "item %llu is divided by zero", (unsigned long long)k->first + i);
        k->out[i] = is_signed_integer && y == (item)-1 ? (item)(0 - (WRAPPING(item))x) : (item)(x / y);
    }
    return DANBI_OK;
}
