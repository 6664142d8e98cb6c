// Marks both ends of each block, and sums the marks on the other side, as the bare MPI stream does.
#include "stamp.gen.h"
#include "total.gen.h"

#include <inttypes.h>
#include <stdio.h>

enum { last_word = sizeof(block) / sizeof(uint64_t) - 1 };

static uint64_t sum;

danbi_status stamp_fire(const stamp_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i].words[0] = k->out[i].words[last_word] = k->first + i;
    return DANBI_OK;
}

danbi_status total_fire(const total_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        sum += k->in[i].words[0] + k->in[i].words[last_word];
    return DANBI_OK;
}

danbi_status total_finish(const total_kernel *k)
{
    (void)k;
    printf("%" PRIu64 "\n", sum);
    return DANBI_OK;
}
