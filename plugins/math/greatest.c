// math.greatest: the greatest item of each group.
#include "math_greatest.gen.h"

#include "../common/number.h"
#include "groups.h"

typedef math_greatest_out_item item;

FOR_ANY_CHANNELS item greatest_of(const item *items, size_t length, size_t stride)
{
    item greatest = items[0];
    for (size_t j = 1; j < length; ++j)
        greatest = GREATER(greatest, items[j * stride]);
    return greatest;
}

DEFINE_REDUCTION(math_greatest, greatest_of)
