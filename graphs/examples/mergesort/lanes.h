// Sorting and merging eight keys at a time in a vector register. Shared by sort and merge.
//
// None of this branches on a key, since on random keys the processor would guess every second branch wrong.
#ifndef LANES_H
#define LANES_H

#include "runs.h"

#include <string.h>

enum { LANES = 8 };

typedef int32_t eight __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));

#define EIGHT_AT(keys) (*(eight *)(keys))
#define SHUFFLE __builtin_shufflevector
#define REVERSED(v) SHUFFLE(v, v, 7, 6, 5, 4, 3, 2, 1, 0)

// C has no words for these three, and compilers do not find the instructions by themselves.
#ifdef __AVX2__
#include <immintrin.h>
#define LESSER(a, b) (eight) _mm256_min_epi32((__m256i)(a), (__m256i)(b))
#define GREATER(a, b) (eight) _mm256_max_epi32((__m256i)(a), (__m256i)(b))
#define COUNT_TRUE(mask) (size_t)__builtin_popcount(_mm256_movemask_ps((__m256)(mask)))
#else
#define LESSER(a, b) ((b) ^ (((a) ^ (b)) & ((a) < (b))))
#define GREATER(a, b) ((a) ^ (((a) ^ (b)) & ((a) < (b))))
#define COUNT_TRUE(mask)                                                                                     \
    (size_t)-((mask)[0] + (mask)[1] + (mask)[2] + (mask)[3] + (mask)[4] + (mask)[5] + (mask)[6] + (mask)[7])
#endif

// One stage of a sorting network: each lane meets the lane whose number differs by XOR with `flip`, and of
// the two the one that has `bit` set keeps the greater key.
#define EACH_LANE(F, x) F(0, x), F(1, x), F(2, x), F(3, x), F(4, x), F(5, x), F(6, x), F(7, x)
#define PARTNER(lane, flip) ((lane) ^ (flip))
#define WINNER(lane, bit) ((lane) & (bit) ? LANES + (lane) : (lane))
#define EXCHANGE(v, flip, bit)                                                                               \
    do {                                                                                                     \
        const eight other = SHUFFLE(v, v, EACH_LANE(PARTNER, flip));                                         \
        (v) = SHUFFLE(LESSER(v, other), GREATER(v, other), EACH_LANE(WINNER, bit));                          \
    } while (0)

// Sorts keys that first rise and then fall, or the reverse: Batcher's bitonic merge.
static inline void store_bitonic(int32_t *out, const eight *keys)
{
    eight v = *keys;
    EXCHANGE(v, 4, 4);
    EXCHANGE(v, 2, 2);
    EXCHANGE(v, 1, 1);
    EIGHT_AT(out) = v;
}

static inline void sort_eight(const int32_t *keys, int32_t *out)
{
    eight v = EIGHT_AT(keys);
    EXCHANGE(v, 1, 1);
    EXCHANGE(v, 3, 2);
    EXCHANGE(v, 1, 1);
    EXCHANGE(v, 7, 4);
    EXCHANGE(v, 2, 2);
    EXCHANGE(v, 1, 1);
    EIGHT_AT(out) = v;
}

// Writes the lesser half of two sorted eights, and returns how many of those came from the right one.
static inline size_t merge_lesser(const int32_t *left, const int32_t *right, int32_t *out)
{
    const eight a = EIGHT_AT(left), b = REVERSED(EIGHT_AT(right)), lesser = LESSER(a, b);
    store_bitonic(out, &lesser);
    return COUNT_TRUE(a > b);
}

// Writes their greater half, and returns how many of those came from the left one.
static inline size_t merge_greater(const int32_t *left, const int32_t *right, int32_t *out)
{
    const eight a = EIGHT_AT(left), b = REVERSED(EIGHT_AT(right)), greater = GREATER(a, b);
    store_bitonic(out, &greater);
    return COUNT_TRUE(a > b);
}

// Each step of a merge waits for the one before it, so a core has time for several parts of it at once.
enum { PARTS = 4 };

// Merges the first PARTS * `stride` keys. Neither run is shorter than that, so none runs out.
static inline void merge_in_parts(run_pair runs, size_t stride, int32_t *out)
{
    size_t from_right[PARTS];
    for (size_t part = 0; part < PARTS; ++part)
        from_right[part] = part * stride - taken_from_left(runs, part * stride);
    for (size_t i = 0; i < stride; i += LANES)
        for (size_t part = 0; part < PARTS; ++part) {
            const size_t place = part * stride + i;
            from_right[part] += merge_lesser(runs.left + (place - from_right[part]),
                                             runs.right + from_right[part], out + place);
        }
}

// This takes runs of any length, and is fast enough when one has next to nothing left.
static inline void merge_plainly(run_pair runs, int32_t *out)
{
    size_t left = 0, right = 0;
    while (left < runs.left_count && right < runs.right_count)
        *out++ = runs.left[left] <= runs.right[right] ? runs.left[left++] : runs.right[right++];
    memcpy(out, runs.left + left, (runs.left_count - left) * sizeof *out);
    memcpy(out, runs.right + right, (runs.right_count - right) * sizeof *out);
}

static inline void merge_runs(run_pair runs, int32_t *out)
{
    for (;;) {
        const size_t stride = smaller(runs.left_count, runs.right_count) / PARTS / LANES * LANES;
        if (stride == 0)
            break;
        merge_in_parts(runs, stride, out);
        out += PARTS * stride;
        runs = piece_of(runs, PARTS * stride, runs.left_count + runs.right_count);
    }
    merge_plainly(runs, out);
}

#endif
