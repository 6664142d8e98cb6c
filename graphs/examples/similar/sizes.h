// The sizes that the graph's rates and records are written for.
#pragma once

enum {
    side = 32, // every picture is scaled to a square of RGB pixels
    pixel_count = side * side,
    region_count = 4,
    shortlist_size = 16,
};
