// The inverse DCT of each block of 8 x 8, rounded and limited to the range from -256 to 255. It is two
// products with a table of cosines, in floats, which keeps it well within the bounds of IEEE 1180.
#include "idct.gen.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 8, SIZE = SIDE * SIDE };

// Left to itself, the compiler vectorises across blocks, which is many times slower.
typedef float row __attribute__((vector_size(SIDE * sizeof(float))));

typedef union matrix {
    float values[SIZE];
    row rows[SIDE];
} matrix;

typedef struct cosines {
    matrix by_frequency, by_place; // Each is the transpose of the other.
} cosines;

danbi_status idct_init(idct_kernel *k)
{
    cosines *table = k->state = aligned_alloc(sizeof(row), sizeof *table);
    if (!table)
        return danbi_fail(k, "out of memory");
    for (int f = 0; f < SIDE; ++f)
        for (int x = 0; x < SIDE; ++x)
            table->by_frequency.values[f * SIDE + x] = table->by_place.values[x * SIDE + f] =
                (float)(sqrt((f == 0 ? 1.0 : 2.0) / SIDE) * cos(M_PI * (x + 0.5) * f / SIDE));
    return DANBI_OK;
}

static void multiply(matrix *restrict product, const matrix *left, const matrix *right)
{
    for (int y = 0; y < SIDE; ++y) {
        row sum = left->values[y * SIDE] * right->rows[0];
        for (int i = 1; i < SIDE; ++i)
            sum += left->values[y * SIDE + i] * right->rows[i];
        product->rows[y] = sum;
    }
}

danbi_status idct_fire(const idct_kernel *k, size_t n)
{
    const cosines *table = k->state;
    for (size_t start = 0; start < n * SIZE; start += SIZE) {
        matrix block, rows;
        for (int i = 0; i < SIZE; ++i)
            block.values[i] = (float)k->in[start + i];
        multiply(&rows, &block, &table->by_frequency);
        multiply(&block, &table->by_place, &rows);
        for (int i = 0; i < SIZE; ++i) {
            const int32_t sample = (int32_t)(block.values[i] + copysignf(0.5f, block.values[i]));
            k->out[start + i] = sample < -256 ? -256 : sample > 255 ? 255 : sample;
        }
    }
    return DANBI_OK;
}

danbi_status idct_finish(const idct_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
