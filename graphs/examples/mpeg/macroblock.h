// A macroblock of an MPEG-2 frame picture in 4:2:0, once its variable-length codes have been read.
#pragma once

#include <stdint.h>

enum { BLOCKS = 6, BLOCK_SIZE = 64 };

// These are the bits of a macroblock's type.
enum { INTRA = 1, FORWARD = 2, BACKWARD = 4, BY_FIELDS = 8 };

typedef struct modes {
    int32_t type;
    int32_t scale_code;   // This is half of the quantiser's scale, from 1 to 31.
    int32_t starts_slice; // If this is 1, the predictors start again.
} modes;

// The indices are the field, forward or backward, and across or down.
typedef int32_t vectors[2][2][2];

typedef struct motion_codes {
    vectors code;     // Each is from -16 to 16.
    vectors residual; // Each has f_code - 1 bits.
} motion_codes;

typedef struct macroblock {
    int32_t levels[BLOCKS][BLOCK_SIZE]; // These are in zigzag order, and an intra DC level is no difference.
    motion_codes motion;
    modes modes;
} macroblock;
