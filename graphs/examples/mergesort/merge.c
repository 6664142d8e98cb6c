// Merges one piece, and sends it round again or, in the last round, on to the output.
#include "merge.gen.h"

#include "lanes.h"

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
