// view.scope only discards. The editor draws it from a probe on its input queue.
#include "view_scope.gen.h"

danbi_status view_scope_fire(const view_scope_kernel *k, size_t n)
{
    (void)k;
    (void)n;
    return DANBI_OK;
}
