// The source, the multiplies and the sinks of the benchmarks on floats, shared by graphs, peers and checks.
#ifndef FLOATS_H
#define FLOATS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { period = 4096, multiplies = 5, filters = 3, tap_count = 128 };

// The source repeats these samples.
static inline void make_period(float *samples)
{
    uint32_t state = 1;
    for (int i = 0; i < period; ++i) {
        state = state * 1664525 + 1013904223;
        samples[i] = (float)(state >> 8) / (1 << 23) - 1;
    }
}

static inline size_t until_period_ends(uint64_t first, size_t n)
{
    const size_t left = period - first % period;
    return n < left ? n : left;
}

static inline void repeat_period(const float *samples, uint64_t first, float *out, size_t n)
{
    for (size_t done = 0, count = 0; done < n; done += count) {
        count = until_period_ends(first + done, n - done);
        memcpy(out + done, samples + (first + done) % period, count * sizeof *out);
    }
}

static inline float factor_of(int64_t stage)
{
    return 0.75F + (float)stage * 0.15625F;
}

// `out` may be `in`.
static inline void multiply_by(float factor, const float *in, float *out, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        out[i] = in[i] * factor;
}

// Sums of pieces add up to that of the whole, which changes if an item is wrong or out of place.
static inline uint32_t checksum_of(uint64_t first, const float *in, size_t n)
{
    uint32_t sum = 0, place = (uint32_t)first;
    for (size_t i = 0; i < n; ++i) {
        uint32_t bits;
        memcpy(&bits, &in[i], sizeof bits);
        sum += bits ^ place++;
    }
    return sum;
}

// Filters may round as they like, so their sink keeps the last period for a check within a tolerance.
typedef struct stream_tail {
    uint64_t count;
    float samples[period]; // item i is at i % period
} stream_tail;

static inline void keep_tail(stream_tail *tail, const float *in, size_t n)
{
    for (size_t done = 0, count = 0; done < n; done += count) {
        count = until_period_ends(tail->count + done, n - done);
        memcpy(tail->samples + (tail->count + done) % period, in + done, count * sizeof *in);
    }
    tail->count += n;
}

// Symmetric, so that it is the same whichever way round a library applies it.
static inline float tap_at(int index)
{
    const int from_end = index < tap_count / 2 ? index : tap_count - 1 - index;
    return (float)((from_end * from_end * 7 + 3) % 31 - 15) / 100;
}

#endif
