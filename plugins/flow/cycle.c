// flow.cycle: the listed items in turn.
#include "flow_cycle.gen.h"

#include "generator.h"

DEFINE_GENERATOR_INIT(flow_cycle)

danbi_status flow_cycle_check_change(const flow_cycle_kernel *k)
{
    return k->params.values_count > 0 ? DANBI_OK : danbi_fail(k, "values is empty");
}

danbi_status flow_cycle_fire(const flow_cycle_kernel *k, size_t n)
{
    if (flow_cycle_check_change(k) != DANBI_OK)
        return DANBI_FAILED;
    size_t next = k->first % k->params.values_count;
    for (size_t i = 0; i < n; ++i) {
        k->out[i] = k->params.values[next];
        next = next + 1 < k->params.values_count ? next + 1 : 0;
    }
    return DANBI_OK;
}
