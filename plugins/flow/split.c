// flow.split: one firing is one round over the outputs.
#include "flow_split.gen.h"

#include "strided.h"

danbi_status flow_split_fire(const flow_split_kernel *k, size_t n)
{
    const flow_split_in_item *next = k->in;
#define DEAL(port)                                                                                           \
    copy_runs(k->port, k->rates.port.push, next, k->rates.in.pop, n, k->rates.port.push, sizeof *next);      \
    next += k->rates.port.push;
    flow_split_out_each(DEAL);
    return DANBI_OK;
}
