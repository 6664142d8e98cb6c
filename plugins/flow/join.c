// flow.join: one firing is one round over the inputs.
#include "flow_join.gen.h"

#include "strided.h"

danbi_status flow_join_fire(const flow_join_kernel *k, size_t n)
{
    flow_join_out_item *next = k->out;
#define GATHER(port)                                                                                         \
    copy_runs(next, k->rates.out.push, k->port, k->rates.port.pop, n, k->rates.port.pop, sizeof *next);      \
    next += k->rates.port.pop;
    flow_join_in_each(GATHER);
    return DANBI_OK;
}
