// Levels come along the block's diagonals, from low frequencies to high ones. This puts them back into rows.
#include "zigzag.gen.h"

#include "macroblock.h"

static const uint8_t place_in_scan[BLOCK_SIZE] = {
    0,  1,  5,  6,  14, 15, 27, 28, //
    2,  4,  7,  13, 16, 26, 29, 42, //
    3,  8,  12, 17, 25, 30, 41, 43, //
    9,  11, 18, 24, 31, 40, 44, 53, //
    10, 19, 23, 32, 39, 45, 52, 54, //
    20, 22, 33, 38, 46, 51, 55, 60, //
    21, 34, 37, 47, 50, 56, 59, 61, //
    35, 36, 48, 49, 57, 58, 62, 63, //
};

danbi_status zigzag_fire(const zigzag_kernel *k, size_t n)
{
    for (size_t start = 0; start < n * BLOCK_SIZE; start += BLOCK_SIZE)
        for (size_t i = 0; i < BLOCK_SIZE; ++i)
            k->out[start + i] = k->in[start + place_in_scan[i]];
    return DANBI_OK;
}
