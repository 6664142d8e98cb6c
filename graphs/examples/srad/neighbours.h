// Walks a frame pixel by pixel, with the places of each pixel's four neighbours.
#pragma once

#include <stddef.h>

// Beyond the edge, a pixel is its own neighbour.
typedef struct {
    size_t here, north, south, west, east;
} places;

// Sets each pixel of `out` to `rule(context, its places)`. Once this is inlined, so is the rule, and the
// loop between the two edges is vectorised.
static inline __attribute__((always_inline)) void for_each_pixel(size_t width, size_t height,
                                                                 float *restrict out,
                                                                 float (*rule)(const void *, places),
                                                                 const void *context)
{
    for (size_t y = 0; width > 0 && y < height; ++y) {
        const size_t first = y * width, last = first + width - 1;
        const size_t up = y > 0 ? width : 0, down = y + 1 < height ? width : 0;
        const size_t aside = width > 1 ? 1 : 0;
        out[first] = rule(context, (places){first, first - up, first + down, first, first + aside});
        for (size_t i = first + 1; i < last; ++i)
            out[i] = rule(context, (places){i, i - up, i + down, i - 1, i + 1});
        out[last] = rule(context, (places){last, last - up, last + down, last - aside, last});
    }
}
