// flow.repeat: each item several times.
#include "flow_repeat.gen.h"

#include "repeated.h"

danbi_status flow_repeat_fire(const flow_repeat_kernel *k, size_t n)
{
    WITH_CHANNELS(k->rates.out.push, repeat_items, k->out, k->in, n, sizeof *k->in);
    return DANBI_OK;
}
