// The dynamic kernels: each reserve and commit, tickets, and scratch memory.
#include "odds.gen.h"
#include "regroup.gen.h"
#include "square.gen.h"

static void forget(void *scratch)
{
    *(int64_t *)scratch = 0;
}

// For each odd item, it and the next.
danbi_status odds_fire(const odds_kernel *k)
{
    int64_t *pair = danbi_scratch(k, 2 * sizeof(int64_t), forget);
    const odds_in_item *x = danbi_reserve_peek_pop(k->in, 2, 1);
    if (!x)
        return DANBI_DONE;
    pair[0] = x[0];
    pair[1] = x[1];
    danbi_commit_pop(k->in);

    danbi_keep_ticket(k->out);
    for (int i = 0; i < 2 && pair[0] % 2 != 0; ++i) {
        int64_t *y = danbi_reserve_push(k->out, 1);
        if (!y)
            return DANBI_DONE;
        *y = pair[i];
        danbi_commit_push(k->out);
    }
    danbi_consume_ticket(k->out);
    return DANBI_OK;
}

// The first and the last of every five.
danbi_status regroup_fire(const regroup_kernel *k)
{
    const regroup_out_port out = k->out;
    size_t count = 0;
    const int64_t *x = danbi_reserve_pop_up_to(k->in, 5, &count);
    int64_t *y = x ? danbi_reserve_push(out, 5) : NULL;
    if (!y)
        return DANBI_DONE;
    y[0] = x[0];
    y[1] = x[count - 1];
    danbi_commit_push_some(out, 2);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

danbi_status square_fire(const square_kernel *k)
{
    const int16_t *x = danbi_reserve_pop(k->in, 1);
    int64_t *y = x ? danbi_reserve_push(k->out, 1) : NULL;
    if (!y)
        return DANBI_DONE;
    *y = (int64_t)*x * *x;
    danbi_commit_push(k->out);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
