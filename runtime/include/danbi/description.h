// This header defines the description of a stream: what its items mean, beyond their type.
#ifndef DANBI_DESCRIPTION_H
#define DANBI_DESCRIPTION_H

#include <stdbool.h>
#include <stddef.h>

// A field that is 0 is unknown, so a zeroed struct describes nothing. A stream has
// sample_rate * max(channels, 1) items for each second of signal.
typedef struct danbi_signal {
    double sample_rate;      // This counts frames for each second of signal.
    size_t channels;         // A frame has this many interleaved items.
    bool has_centre;         // The centre frequency is known, though it may be 0.
    double centre_frequency; // A radio signal's 0 Hz stands for this frequency, in Hz.
    size_t width, height;    // An image has this many pixels, each of which is a frame.
} danbi_signal;

#endif
