// flow.transpose: works in tiles, so that neither side strides through more memory than a cache holds.
#include "flow_transpose.gen.h"

#include "../common/streams.h"

typedef flow_transpose_in_item item;

enum { tile = 16 };

static void transpose(item *restrict out, const item *restrict in, size_t rows, size_t columns)
{
    for (size_t top = 0; top < rows; top += tile) {
        const size_t bottom = smaller(top + tile, rows);
        for (size_t column = 0; column < columns; ++column)
            for (size_t row = top; row < bottom; ++row)
                out[column * rows + row] = in[row * columns + column];
    }
}

danbi_status flow_transpose_fire(const flow_transpose_kernel *k, size_t n)
{
    const size_t size = k->rates.in.pop;
    for (size_t i = 0; i < n; ++i)
        transpose(k->out + i * size, k->in + i * size, k->params.rows, k->params.columns);
    return DANBI_OK;
}
