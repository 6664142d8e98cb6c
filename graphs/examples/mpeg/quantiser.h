// The arithmetic of inverse quantisation, on MPEG-2's linear scale.
#pragma once

#include "macroblock.h"

// Takes a level in halves of a step. The division rounds towards zero.
static inline int32_t dequantised(int32_t halves, int32_t weight, modes mode)
{
    return halves * weight * 2 * mode.scale_code / 32;
}

// A block that is not intra corrects a prediction. Its levels stand half a step further from zero, and all
// its frequencies weigh the same.
static inline int32_t dequantised_difference(int32_t level, modes mode)
{
    return dequantised(2 * level + (level > 0) - (level < 0), 16, mode);
}
