// Replaces each item by the entry of a table that it numbers, and ends at the first that numbers none.
#include "translate.gen.h"

danbi_status translate_fire(const translate_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i) {
        if ((size_t)k->in[i] >= k->table_count)
            return danbi_done_after(k, i);
        k->out[i] = k->table[k->in[i]];
    }
    return DANBI_OK;
}
