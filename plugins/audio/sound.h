// What the two ways to a sound device share. Neither of them ever waits: each says what to wait for.
#pragma once

#include "../common/device.h"

#include <poll.h>

enum { most_descriptors = 16 };

typedef enum sample_type { sample_f32, sample_i16, sample_i32 } sample_type;

#define SAMPLE_TYPE_OF(T) _Generic((T)0, float: sample_f32, int16_t: sample_i16, int32_t: sample_i32)

typedef struct sound_stream {
    bool plays;
    sample_type type;
    unsigned sample_rate, channels;
    size_t frame_size;     // This counts bytes.
    double buffer, period; // These are seconds.

    struct pollfd descriptors[most_descriptors]; // One of these becomes ready when the device can go on.
    size_t descriptor_count;
    gap_meter meter;
    uint64_t gap;      // The device has missed these frames. The kernel clears this.
    const char *fault; // This says why the last call has failed.
} sound_stream;
