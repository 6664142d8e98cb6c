// view.spectrum only discards. The editor draws it from a probe on its input queue.
#include "view_spectrum.gen.h"

danbi_status view_spectrum_fire(const view_spectrum_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
