// Counts, and doubles each item after sleeping for it.
#include "count.gen.h"
#include "nap.gen.h"

#include <unistd.h>

danbi_status count_fire(const count_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (int64_t)(k->first + i);
    return DANBI_OK;
}

danbi_status nap_fire(const nap_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        usleep(1000);
        k->out[i] = 2 * k->in[i];
    }
    return DANBI_OK;
}
