// flow.delay: pushes its zeros before any item arrives, so it can start a cycle.
#include "flow_delay.gen.h"

#include "../common/streams.h"

danbi_status flow_delay_fire(const flow_delay_kernel *k)
{
    size_t *zeros = danbi_scratch(k, sizeof *zeros, NULL);
    const size_t left = k->params.count - *zeros;
    if (left == 0)
        return PASS_SOME(k->in, k->out, SIZE_MAX) ? DANBI_OK : DANBI_DONE;
    size_t count;
    flow_delay_out_item *room =
        danbi_reserve_push_available(k->out, smaller(left, items_per_call(sizeof *room)), &count);
    if (!room)
        return DANBI_DONE;
    memset(room, 0, count * sizeof *room);
    danbi_commit_push(k->out);
    *zeros += count;
    return DANBI_OK;
}
