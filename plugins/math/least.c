// math.least: the least item of each group.
#include "math_least.gen.h"

#include "../common/number.h"
#include "groups.h"

typedef math_least_out_item item;

FOR_ANY_CHANNELS item least_of(const item *items, size_t length, size_t stride)
{
    item least = items[0];
    for (size_t j = 1; j < length; ++j)
        least = LESSER(least, items[j * stride]);
    return least;
}

DEFINE_REDUCTION(math_least, least_of)
