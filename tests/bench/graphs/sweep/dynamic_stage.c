// Passes on the oldest items of each window.
#include "dynamic_stage.gen.h"

#include <string.h>

danbi_status dynamic_stage_fire(const dynamic_stage_kernel *k)
{
    const dynamic_stage_in_item *in = danbi_reserve_peek_pop(k->in, k->params.peek, k->params.frame);
    dynamic_stage_out_item *out = in ? danbi_reserve_push(k->out, k->params.frame) : NULL;
    if (!out)
        return DANBI_DONE;
    memcpy(out, in, k->params.frame * sizeof *in);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
