// view.histogram only discards. The editor draws it from a probe on its input queue.
#include "view_histogram.gen.h"

danbi_status view_histogram_fire(const view_histogram_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
