// view.xy only discards. The editor draws it from a probe on its input queue.
#include "view_xy.gen.h"

danbi_status view_xy_fire(const view_xy_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
