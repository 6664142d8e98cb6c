// Rows of a picture as floats, and weighted sums of them. The kernel's file first names `item`.
#pragma once

#include "../common/pictures.h"
#include "samples.h"

#ifdef __AVX__
typedef float lanes __attribute__((vector_size(32)));
#else
typedef float lanes __attribute__((vector_size(16)));
#endif

// A strip is summed in registers. Rows have room for whole strips, so no loop needs a tail.
enum { LANES = sizeof(lanes) / sizeof(float), STRIP_VECTORS = 8, STRIP = STRIP_VECTORS * LANES };

typedef struct term {
    const float *row;
    float weight;
} term;

// Gives the floats to set aside for a row, whose sums may start at any of its own.
static inline size_t row_room(size_t floats)
{
    return (floats / STRIP + 2) * STRIP;
}

static inline void sum_terms(float *out, const term *terms, size_t count, size_t length)
{
    for (size_t start = 0; start < length; start += STRIP) {
        lanes sums[STRIP_VECTORS] = {0};
        for (const term *each = terms; each < terms + count; ++each) {
#pragma GCC unroll 8
            for (size_t i = 0; i < STRIP_VECTORS; ++i) {
                lanes values;
                memcpy(&values, each->row + start + i * LANES, sizeof values);
                sums[i] += values * each->weight;
            }
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIP_VECTORS; ++i)
            *(lanes *)(out + start + i * LANES) = sums[i];
    }
}

// Colours that are weighted by their alpha can be averaged without transparent pixels tinting the rest.
static inline void load_row(float *restrict row, const item *restrict in, size_t width, size_t channels,
                            bool weighs_by_alpha)
{
    for (size_t i = 0; i < width * channels; ++i)
        row[i] = in[i];
    for (float *pixel = row; weighs_by_alpha && pixel < row + width * channels; pixel += channels)
        for (size_t c = 0; c + 1 < channels; ++c)
            pixel[c] *= pixel[channels - 1] / WHITE_OF(item);
}

static inline void unweigh_row(float *row, size_t width, size_t channels)
{
    for (float *pixel = row; pixel < row + width * channels; pixel += channels) {
        const float scale = pixel[channels - 1] <= 0 ? 0 : WHITE_OF(item) / pixel[channels - 1];
        for (size_t c = 0; c + 1 < channels; ++c)
            pixel[c] *= scale;
    }
}

static inline void store_row(item *restrict out, const float *restrict row, size_t length, float gain,
                             float offset)
{
    for (size_t i = 0; i < length; ++i)
        out[i] = TO_SAMPLE(item, row[i] * gain + offset);
}

static inline void copy_alpha(item *restrict out, const item *restrict in, picture_size size)
{
    for (size_t i = size.channels - 1; i < picture_items(size); i += size.channels)
        out[i] = in[i];
}
