// view.constellation only discards. The editor draws it from a probe on its input queue.
#include "view_constellation.gen.h"

danbi_status view_constellation_fire(const view_constellation_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
