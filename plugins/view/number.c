// view.number only discards. The editor draws it from a probe on its input queue.
#include "view_number.gen.h"

danbi_status view_number_fire(const view_number_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
