// Loops over interleaved channels.
#pragma once

// Calls `function(ARGUMENT..., channels)`. Mono and stereo get the number as a constant, since a loop with a
// known stride is vectorised.
#define WITH_CHANNELS(channels, function, ...)                                                               \
    ((channels) == 1   ? function(__VA_ARGS__, 1)                                                            \
     : (channels) == 2 ? function(__VA_ARGS__, 2)                                                            \
                       : function(__VA_ARGS__, channels))

// The function must be inlined for the constant to count.
#define FOR_ANY_CHANNELS static inline __attribute__((always_inline))
