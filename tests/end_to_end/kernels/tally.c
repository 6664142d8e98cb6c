// Says when its first item has come, and at the end how many came and in what state the run was.
#include "tally.gen.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t seen;

danbi_status tally_fire(const tally_kernel *k, size_t n)
{
    if (k->first == 0)
        fputs("tally has begun\n", stderr);
    seen += n;
    return DANBI_OK;
}

danbi_status tally_finish(const tally_kernel *k)
{
    const danbi_state state = danbi_run_state(k);
    const char *word = state == DANBI_RUNNING ? "whole" : state == DANBI_STOPPING ? "stopped" : "cancelled";
    fprintf(stderr, "tally: %s after %" PRIu64 " items\n", word, seen);
    return DANBI_OK;
}
