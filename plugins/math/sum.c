// math.sum: adds in 64 bits, and rounds once.
#include "math_sum.gen.h"

#include "groups.h"
#include "wide.h"

typedef math_sum_out_item item;

FOR_ANY_CHANNELS item sum_of(const item *items, size_t length, size_t stride)
{
    WIDE(item) sum = 0;
    for (size_t j = 0; j < length; ++j)
        sum += (WIDE(item))items[j * stride];
    return (item)sum;
}

DEFINE_REDUCTION(math_sum, sum_of)
