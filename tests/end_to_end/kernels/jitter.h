// Makes a few firings slow, so that later ones overtake them.
#pragma once

#include <stdint.h>

static inline void jitter(int64_t item)
{
    for (volatile int left = item % 61 == 7 ? 15000 : 0; left > 0; left = left - 1) {
    }
}
