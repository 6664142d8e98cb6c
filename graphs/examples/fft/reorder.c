// Puts each value at the place whose six bits are those of its own place, backwards. Then the two values
// that a combine stage joins are always neighbours.
#include "reorder.gen.h"

enum { BITS = 6, SIZE = 1 << BITS };

static size_t reversed(size_t place)
{
    size_t result = 0;
    for (int bit = 0; bit < BITS; ++bit)
        result |= (place >> bit & 1) << (BITS - 1 - bit);
    return result;
}

danbi_status reorder_fire(const reorder_kernel *k, size_t n)
{
    uint8_t from[SIZE];
    for (size_t i = 0; i < SIZE; ++i)
        from[i] = reversed(i);

    for (size_t start = 0; start < n * SIZE; start += SIZE)
        for (size_t i = 0; i < SIZE; ++i)
            k->out[start + i] = k->in[start + from[i]];
    return DANBI_OK;
}
