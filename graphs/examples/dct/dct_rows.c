// The orthonormal DCT-II of each row of 16 values, as a product with a table of cosines.
#include "dct_rows.gen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { size = 16 };

// Left to itself, the compiler vectorises across rows, which is many times slower.
typedef float quad __attribute__((vector_size(4 * sizeof(float))));
typedef quad cosines[size][size / 4]; // by input, then by frequency

danbi_status dct_rows_init(dct_rows_kernel *k)
{
    cosines *table = malloc(sizeof *table);
    if (!table)
        return danbi_fail(k, "out of memory");
    for (int i = 0; i < size; ++i)
        for (int f = 0; f < size; ++f)
            (*table)[i][f / 4][f % 4] =
                (float)(sqrt((f == 0 ? 1.0 : 2.0) / size) * cos(M_PI * (i + 0.5) * f / size));
    k->state = table;
    return DANBI_OK;
}

danbi_status dct_rows_fire(const dct_rows_kernel *k, size_t n)
{
    cosines *table = k->state;
    for (size_t start = 0; start < n * size; start += size) {
        quad sums[size / 4] = {0};
        for (int i = 0; i < size; ++i)
            for (int f = 0; f < size / 4; ++f)
                sums[f] += k->in[start + i] * (*table)[i][f];
        memcpy(k->out + start, sums, sizeof sums);
    }
    return DANBI_OK;
}

danbi_status dct_rows_finish(const dct_rows_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
