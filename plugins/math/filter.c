// math.filter: sifts into scratch memory, since only then is it known how much room to ask for.
#include "math_filter.gen.h"

#include "../common/streams.h"
#include "expression.h"

#include <danbi/record_expression.h>

#ifdef math_filter_expression_sets
#error "the expression of math.filter is a condition; math.map builds records"
#endif

typedef math_filter_out_item result;

danbi_status math_filter_fire(const math_filter_kernel *k)
{
    COEFFICIENTS(k);
    const size_t most = items_per_call(sizeof(result)) / 4 + 1;
    size_t count, kept_count = 0;
    danbi_keep_ticket(k->in);
    const result *items = danbi_reserve_pop_available(k->in, most, &count);
    if (!items)
        return DANBI_DONE;
    if (danbi_change_is_due(k)) { // These items may have come after the change.
        danbi_commit_pop_some(k->in, 0);
        return DANBI_OK;
    }
    danbi_consume_ticket(k->in);
    result *kept = danbi_scratch(k, most * sizeof(result), NULL);
    for (size_t next = 0; next < count; ++next) {
        // The item is read in place, since a record may be larger than the stack.
        const bool is_kept = math_filter_expression_of(items[next]);
        if (is_kept || sizeof(result) <= 64) // a small item is cheaper to copy than to branch on
            kept[kept_count] = items[next];
        kept_count += is_kept;
    }
    danbi_commit_pop(k->in);
    danbi_keep_ticket(k->out);
    return PUSH_ALL(k->out, kept, kept_count) ? DANBI_OK : DANBI_DONE;
}
