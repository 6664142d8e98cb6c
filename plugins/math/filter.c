// math.filter: sifts into scratch memory, since only then is it known how much room to ask for.
#include "math_filter.gen.h"

#include "../common/streams.h"
#include "expression.h"

typedef math_filter_out_item item;

danbi_status math_filter_fire(const math_filter_kernel *k)
{
    COEFFICIENTS(k);
    const size_t most = items_per_call(sizeof(item)) / 4 + 1;
    size_t count, kept_count = 0;
    const item *items = danbi_reserve_pop_available(k->in, most, &count);
    if (!items)
        return DANBI_DONE;
    item *kept = danbi_scratch(k, most * sizeof(item), NULL);
    for (size_t next = 0; next < count; ++next) {
        const item x = items[next];
        kept[kept_count] = x;
        kept_count += math_filter_expression ? 1 : 0;
    }
    danbi_commit_pop(k->in);
    danbi_keep_ticket(k->out);
    return PUSH_ALL(k->out, kept, kept_count) ? DANBI_OK : DANBI_DONE;
}
