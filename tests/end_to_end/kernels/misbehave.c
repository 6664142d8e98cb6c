// Takes items until it meets 500, and then does what `how` says.
#include "misbehave.gen.h"

#include <stdlib.h>
#include <string.h>

static char use_stack(size_t bytes)
{
    volatile char frame[bytes];
    frame[0] = 1;
    return frame[0];
}

// Each of these is wrong on purpose. `victim` is volatile, so that no compiler can tell.
static void break_memory(const char *how)
{
    int *volatile victim = NULL;
    if (strcmp(how, "overrun") == 0) {
        victim = malloc(sizeof(int));
        victim[1] = 1;
        free(victim);
    }
    if (strcmp(how, "null") == 0)
        *victim = 1; // the line that a backtrace must name
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "deep") == 0)
        use_stack((size_t)24 << 20);
}

danbi_status misbehave_fire(const misbehave_kernel *k)
{
    const int64_t *in = danbi_reserve_pop(k->in, 1);
    if (!in)
        return DANBI_DONE;
    const char *how = *in == 500 ? k->params.how : "";
    if (strcmp(how, "fail") == 0)
        return danbi_fail(k, "cannot digest %d", 500);
    if (strcmp(how, "keep open") == 0)
        return DANBI_OK;
    if (strcmp(how, "open twice") == 0)
        (void)danbi_reserve_pop(k->in, 1);
    danbi_commit_pop(k->in);
    if (strcmp(how, "commit twice") == 0)
        danbi_commit_pop(k->in);
    if (strcmp(how, "push twice") == 0 && danbi_reserve_push(k->out, 0)) {
        danbi_commit_push(k->out);
        (void)danbi_reserve_push(k->out, 1);
    }
    break_memory(how);
    return DANBI_OK;
}
