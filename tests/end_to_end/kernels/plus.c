// Adds two streams item by item.
#include "plus.gen.h"

danbi_status plus_fire(const plus_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->left[i] + k->right[i];
    return DANBI_OK;
}
