// Passes on the oldest items of each window, after a wait that does not depend on their number.
#include "block_stage.gen.h"

#include <string.h>
#include <time.h>

static int64_t nanoseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

danbi_status block_stage_fire(const block_stage_kernel *k, size_t n)
{
    if (k->params.overhead > 0)
        for (const int64_t end = nanoseconds() + k->params.overhead; nanoseconds() < end;) {
        }
    memcpy(k->out, k->in, n * k->rates.in.pop * sizeof *k->in);
    return DANBI_OK;
}
