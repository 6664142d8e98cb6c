// math.total: adds in the order of the stream, so that the windows do not show in the rounding.
#include "math_total.gen.h"

#include "../common/number.h"
#include "../common/streams.h"

typedef WRAPPING(math_total_out_item) number;

danbi_status math_total_fire(const math_total_kernel *k)
{
    number *total = danbi_scratch(k, sizeof *total, NULL);
    size_t count;
    const math_total_in_item *items =
        danbi_reserve_pop_available(k->in, items_per_call(sizeof *items), &count);
    if (!items) {
        const math_total_out_item result = (math_total_out_item)*total;
        PUSH_ALL(k->out, &result, 1);
        return DANBI_DONE;
    }
    number sum = *total;
    for (size_t i = 0; i < count; ++i)
        sum += (number)items[i];
    *total = sum;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
