// Merges one piece, and sends it round again or, in the last round, on to the output.
#include "merge.gen.h"

#include "runs.h"

#include <string.h>

// Each step of a merge waits for the one before it, so a core has time for several merges at once.
enum { LANES = 4 };

// Writes merged key number `place`, and returns how many keys the left run has given after it. It has no
// branch, because on random keys the processor would guess every second one wrong.
static inline size_t merge_key(run_pair runs, size_t from_left, size_t place, int32_t *out)
{
    const int32_t left = runs.left[from_left];
    const int32_t right = runs.right[place - from_left];
    out[place] = left <= right ? left : right;
    return from_left + (left <= right);
}

// Merges the first LANES * `stride` keys. Neither run is shorter than that, so none runs out.
static void merge_in_lanes(run_pair runs, size_t stride, int32_t *out)
{
    size_t from_left[LANES];
    for (size_t lane = 0; lane < LANES; ++lane)
        from_left[lane] = taken_from_left(runs, lane * stride);
    for (size_t i = 0; i < stride; ++i)
        for (size_t lane = 0; lane < LANES; ++lane)
            from_left[lane] = merge_key(runs, from_left[lane], lane * stride + i, out);
}

// For runs of any length, and fast enough when one has next to nothing left.
static void merge_plainly(run_pair runs, int32_t *out)
{
    size_t left = 0, right = 0;
    while (left < runs.left_count && right < runs.right_count)
        *out++ = runs.left[left] <= runs.right[right] ? runs.left[left++] : runs.right[right++];
    memcpy(out, runs.left + left, (runs.left_count - left) * sizeof *out);
    memcpy(out, runs.right + right, (runs.right_count - right) * sizeof *out);
}

static void merge_runs(run_pair runs, int32_t *out)
{
    while (runs.left_count >= LANES && runs.right_count >= LANES) {
        const size_t shorter = runs.left_count < runs.right_count ? runs.left_count : runs.right_count;
        const size_t stride = shorter / LANES;
        merge_in_lanes(runs, stride, out);
        out += LANES * stride;
        runs = piece_of(runs, LANES * stride, runs.left_count + runs.right_count);
    }
    merge_plainly(runs, out);
}

danbi_status merge_fire(const merge_kernel *k)
{
    const piece_size *next = danbi_reserve_pop(k->sizes, 1);
    if (!next)
        return DANBI_DONE;
    const piece_size size = *next;
    danbi_commit_pop(k->sizes);

    merge_done_port out = size.last ? k->done : k->again;
    danbi_consume_ticket(size.last ? k->again : k->done);

    const int32_t *keys = danbi_reserve_pop(k->pieces, size.left + size.right);
    int32_t *merged = keys ? danbi_reserve_push(out, size.left + size.right) : NULL;
    if (!merged)
        return DANBI_DONE;
    merge_runs(adjacent_runs(keys, size.left, size.right), merged);

    danbi_commit_pop(k->pieces);
    danbi_commit_push(out);
    return DANBI_OK;
}
