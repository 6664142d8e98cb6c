// Two sorted runs, and the search that lets their merge begin anywhere.
#ifndef RUNS_H
#define RUNS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const int32_t *left, *right;
    size_t left_count, right_count;
} run_pair;

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Runs travel through the queues one right after the other.
static inline run_pair adjacent_runs(const int32_t *keys, size_t left_count, size_t right_count)
{
    return (run_pair){keys, keys + left_count, left_count, right_count};
}

// How many of the first `count` merged keys come from the left run. Of equal keys the left goes first.
static inline size_t taken_from_left(run_pair runs, size_t count)
{
    size_t low = count > runs.right_count ? count - runs.right_count : 0;
    size_t high = count < runs.left_count ? count : runs.left_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (runs.left[middle] <= runs.right[count - middle - 1])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The parts of both runs that merge into the keys from `begin` up to `end`.
static inline run_pair piece_of(run_pair runs, size_t begin, size_t end)
{
    const size_t skipped = taken_from_left(runs, begin);
    const size_t left_count = taken_from_left(runs, end) - skipped;
    return (run_pair){runs.left + skipped, runs.right + (begin - skipped), left_count,
                      end - begin - left_count};
}

#endif
