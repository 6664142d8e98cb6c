// A parallel block kernel that peeks, inside the subgraph.
#include "filter.gen.h"

danbi_status filter_fire(const filter_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        k->out[i] = 0;
        for (size_t j = 0; j < k->rates.in.peek && j < k->params.taps_count; ++j)
            k->out[i] += k->params.taps[j] * k->in[i + j];
    }
    return DANBI_OK;
}
