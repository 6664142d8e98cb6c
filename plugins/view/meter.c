// view.meter only discards. The editor draws it from a probe on its input queue.
#include "view_meter.gen.h"

danbi_status view_meter_fire(const view_meter_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
