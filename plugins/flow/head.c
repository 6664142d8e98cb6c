// flow.head: a copy, which the manifest ends after `count` firings.
#include "flow_head.gen.h"

#include <string.h>

danbi_status flow_head_fire(const flow_head_kernel *k, size_t n)
{
    memcpy(k->out, k->in, n * sizeof *k->in);
    return DANBI_OK;
}
