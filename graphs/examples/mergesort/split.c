// Follows one step of the plan: cuts a piece out of two runs, for one firing of merge.
//
// All the firings that cut the same two runs peek at them side by side. The last one pops them.
#include "split.gen.h"

#include "runs.h"

#include <string.h>

static bool send_piece(const split_kernel *k, run_pair piece, bool last)
{
    piece_size *size = danbi_reserve_push(k->sizes, 1);
    if (!size)
        return false;
    memset(size, 0, sizeof *size);
    size->left = piece.left_count;
    size->right = piece.right_count;
    size->last = last;
    danbi_commit_push(k->sizes);

    int32_t *keys = danbi_reserve_push(k->pieces, piece.left_count + piece.right_count);
    if (!keys)
        return false;
    memcpy(keys, piece.left, piece.left_count * sizeof *keys);
    memcpy(keys + piece.left_count, piece.right, piece.right_count * sizeof *keys);
    danbi_commit_push(k->pieces);
    return true;
}

danbi_status split_fire(const split_kernel *k)
{
    const merge_step *next = danbi_reserve_pop(k->plan, 1);
    if (!next)
        return DANBI_DONE;
    const merge_step step = *next;
    danbi_commit_pop(k->plan);

    // Later firings need not wait for this one at the input that it leaves alone.
    split_runs_port in = step.fresh ? k->runs : k->again;
    danbi_consume_ticket(step.fresh ? k->again : k->runs);

    const size_t length = step.left + step.right;
    const int32_t *keys = danbi_reserve_peek_pop(in, length, step.end == length ? length : 0);
    if (!keys)
        return DANBI_DONE;
    const run_pair runs = adjacent_runs(keys, step.left, step.right);
    if (!send_piece(k, piece_of(runs, step.begin, step.end), step.last))
        return DANBI_DONE;
    danbi_commit_pop(in);
    return DANBI_OK;
}
