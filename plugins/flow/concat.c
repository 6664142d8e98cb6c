// flow.concat: passes each input on until it ends.
#include "flow_concat.gen.h"

#include "../common/streams.h"

#define LISTED(port) k->port,

danbi_status flow_concat_fire(const flow_concat_kernel *k)
{
    const flow_concat_in0_port inputs[] = {flow_concat_in_each(LISTED)};
    size_t *current = danbi_scratch(k, sizeof *current, NULL);
    for (; *current < flow_concat_ways; ++*current)
        if (PASS_SOME(inputs[*current], k->out, SIZE_MAX))
            return DANBI_OK;
    return DANBI_DONE;
}
