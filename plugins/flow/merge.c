// flow.merge: looks first at the input after the one that it served last, so that none starves.
#include "flow_merge.gen.h"

#include "../common/streams.h"

#define LISTED(port) k->port,
#define NUMBERED(port) place_of_##port,
#define IN_TURN(port) inputs[(*first + place_of_##port) % flow_merge_ways],

enum { flow_merge_in_each(NUMBERED) };

danbi_status flow_merge_fire(const flow_merge_kernel *k)
{
    const flow_merge_in0_port inputs[] = {flow_merge_in_each(LISTED)};
    size_t *first = danbi_scratch(k, sizeof *first, NULL);
    const int ready = danbi_wait_any(flow_merge_in_each(IN_TURN) NULL);
    if (ready < 0)
        return DANBI_DONE;
    const size_t served = (*first + ready) % flow_merge_ways;
    *first = served + 1;
    return PASS_SOME(inputs[served], k->out, SIZE_MAX) ? DANBI_OK : DANBI_DONE;
}
