// Finds the few numbers of a frame that would spoil its FFT: those that are not finite, and those so much
// larger than the rest that their rounding errors would drown it.
#pragma once

#include "vector.h"

#include <math.h>
#include <stdbool.h>

// An outlier is more than 2^8 times as large as all but the MOST_HUGE largest numbers.
enum { MOST_HUGE = 8, HUGE_OCTAVES = 8, PEAKS = 16 };

typedef struct {
    size_t count;
    struct {
        size_t place; // among the frame's reals
        real value;
    } all[MOST_HUGE + 4 * PARTS];
} outliers;

// Magnitudes compare as their bits do, with NaN above all.
typedef __typeof__(_Generic((real)0, float: (int32_t)0, default: (int64_t)0)) magnitude;
enum { FRACTION_BITS = sizeof(real) == sizeof(float) ? 23 : 52 };

DSP_INLINE magnitude magnitude_of(real x)
{
    magnitude bits;
    memcpy(&bits, &x, sizeof bits);
    return bits & (magnitude)(UINT64_MAX >> (65 - 8 * sizeof bits));
}

DSP_INLINE bool is_far_above(magnitude size, magnitude usual)
{
    return size - usual > (magnitude)HUGE_OCTAVES << FRACTION_BITS;
}

// A quick test that never misses an outlier: there are fewer of them than peaks, so some peak has none.
// `count` is a multiple of PEAKS.
DSP_OUTLINED bool may_have_outliers(const real *frame, size_t count)
{
    magnitude peaks[PEAKS] = {0};
    for (size_t at = 0; at < count; at += PEAKS) {
        DSP_VECTORISED
        for (int i = 0; i < PEAKS; ++i)
            peaks[i] = magnitude_of(frame[at + i]) > peaks[i] ? magnitude_of(frame[at + i]) : peaks[i];
    }
    magnitude least = peaks[0], most = 0;
    DSP_VECTORISED
    for (int i = 0; i < PEAKS; ++i) {
        least = peaks[i] < least ? peaks[i] : least;
        most = peaks[i] > most ? peaks[i] : most;
    }
    return most >= magnitude_of(INFINITY) || is_far_above(most, least);
}

DSP_INLINE void take_outlier(outliers *found, real *frame, size_t place)
{
    found->all[found->count].place = place;
    found->all[found->count++].value = frame[place];
    frame[place] = 0;
}

// A filter is longer than half a frame, so an output that meets any number of a half also meets its first or
// its last. Of those that are not finite, these two therefore stand for all in their half and their part.
DSP_INLINE void take_non_finite(outliers *found, real *frame, size_t count)
{
    for (size_t group = 0; group < 2 * PARTS; ++group) {
        const size_t start = group / PARTS * count / 2, second = found->count + 1;
        for (size_t place = start + group % PARTS; place < start + count / 2; place += PARTS) {
            if (isfinite(frame[place]))
                continue;
            if (found->count > second) {
                found->count = second;
                frame[place] = NAN;
            }
            take_outlier(found, frame, place);
        }
    }
}

// Gives false at once where the frame is not finite.
DSP_INLINE bool take_huge(outliers *found, real *frame, size_t count)
{
    struct {
        magnitude size;
        size_t place;
    } largest[MOST_HUGE + 1] = {0};
    for (size_t place = 0; place < count; ++place) {
        const magnitude size = magnitude_of(frame[place]);
        if (size <= largest[MOST_HUGE].size)
            continue;
        if (!isfinite(frame[place]))
            return false;
        size_t rank = MOST_HUGE;
        for (; rank > 0 && size > largest[rank - 1].size; --rank)
            largest[rank] = largest[rank - 1];
        largest[rank].size = size;
        largest[rank].place = place;
    }
    for (size_t rank = 0; is_far_above(largest[rank].size, largest[MOST_HUGE].size); ++rank)
        take_outlier(found, frame, largest[rank].place);
    return true;
}

// Adds the frame's outliers to `found`, and leaves zeros in their places.
DSP_OUTLINED void take_outliers(outliers *found, real *frame, size_t count)
{
    while (!take_huge(found, frame, count))
        take_non_finite(found, frame, count);
}
