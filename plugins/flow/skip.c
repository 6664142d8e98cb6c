// flow.skip: drops items, and then passes them on.
#include "flow_skip.gen.h"

#include "../common/streams.h"

danbi_status flow_skip_fire(const flow_skip_kernel *k)
{
    size_t *skipped = danbi_scratch(k, sizeof *skipped, NULL);
    const size_t left = k->params.count - *skipped;
    if (left == 0)
        return PASS_SOME(k->in, k->out, SIZE_MAX) ? DANBI_OK : DANBI_DONE;
    size_t count;
    if (!danbi_reserve_pop_available(k->in, smaller(left, items_per_call(sizeof(flow_skip_in_item))), &count))
        return DANBI_DONE;
    danbi_commit_pop(k->in);
    *skipped += count;
    return DANBI_OK;
}
