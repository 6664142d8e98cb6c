// flow.discard: popping is all that it does.
#include "flow_discard.gen.h"

danbi_status flow_discard_fire(const flow_discard_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
