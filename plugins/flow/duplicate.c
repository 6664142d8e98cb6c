// flow.duplicate: each channel several times.
#include "flow_duplicate.gen.h"

#include "repeated.h"

danbi_status flow_duplicate_fire(const flow_duplicate_kernel *k, size_t n)
{
    WITH_CHANNELS(k->rates.out.push, repeat_items, k->out, k->in, n, sizeof *k->in);
    return DANBI_OK;
}
