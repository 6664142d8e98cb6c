// view.text only discards. The editor draws it from a probe on its input queue.
#include "view_text.gen.h"

danbi_status view_text_fire(const view_text_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
