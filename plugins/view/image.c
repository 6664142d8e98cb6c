// view.image only discards. The editor draws it from a probe on its input queue.
#include "view_image.gen.h"

danbi_status view_image_fire(const view_image_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
