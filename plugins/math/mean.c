// math.mean: adds in 64 bits, and rounds once.
#include "math_mean.gen.h"

#include "groups.h"
#include "wide.h"

typedef math_mean_out_item item;

FOR_ANY_CHANNELS item mean_of(const item *items, size_t length, size_t stride)
{
    WIDE(item) sum = 0;
    for (size_t j = 0; j < length; ++j)
        sum += (WIDE(item))items[j * stride];
    return (item)(sum / (double)length);
}

DEFINE_REDUCTION(math_mean, mean_of)
