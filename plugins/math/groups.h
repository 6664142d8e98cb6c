// The loop of a kernel that makes one frame of each group of frames.
#pragma once

#include "../common/channels.h"

// Defines `fire`. `reduce(items, length, stride)` gives the result for one channel of one group.
#define DEFINE_REDUCTION(function, reduce)                                                                   \
    FOR_ANY_CHANNELS void reduce_groups(const function##_kernel *k, size_t n, size_t channels)               \
    {                                                                                                        \
        const size_t length = k->params.length;                                                              \
        for (size_t i = 0; i < n; ++i)                                                                       \
            for (size_t channel = 0; channel < channels; ++channel)                                          \
                k->out[i * channels + channel] =                                                             \
                    reduce(k->in + i * length * channels + channel, length, channels);                       \
    }                                                                                                        \
    danbi_status function##_fire(const function##_kernel *k, size_t n)                                       \
    {                                                                                                        \
        WITH_CHANNELS(k->rates.out.push, reduce_groups, k, n);                                               \
        return DANBI_OK;                                                                                     \
    }
