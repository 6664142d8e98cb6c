// view.waterfall only discards. The editor draws it from a probe on its input queue.
#include "view_waterfall.gen.h"

danbi_status view_waterfall_fire(const view_waterfall_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
