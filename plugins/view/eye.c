// view.eye only discards. The editor draws it from a probe on its input queue.
#include "view_eye.gen.h"

danbi_status view_eye_fire(const view_eye_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
