// Each item is the time at which it was made. The sink prints the median of their ages, in nanoseconds.
#include "arrive.gen.h"
#include "block_relay.gen.h"
#include "dynamic_relay.gen.h"
#include "stamp.gen.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { most_items = 10000 };

static int64_t stamped;
static int64_t ages[most_items];
static size_t arrived;

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

danbi_status stamp_fire(const stamp_kernel *k)
{
    usleep(5000);
    const int64_t made = now();
    int64_t *item = stamped < k->params.items ? danbi_reserve_push(k->out, 1) : NULL;
    if (!item)
        return DANBI_DONE;
    *item = made;
    ++stamped;
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status block_relay_fire(const block_relay_kernel *k, size_t n)
{
    memcpy(k->out, k->in, n * sizeof *k->in);
    return DANBI_OK;
}

danbi_status dynamic_relay_fire(const dynamic_relay_kernel *k)
{
    const int64_t *item = danbi_reserve_pop(k->in, 1);
    int64_t *copy = item ? danbi_reserve_push(k->out, 1) : NULL;
    if (!copy)
        return DANBI_DONE;
    *copy = *item;
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status arrive_fire(const arrive_kernel *k)
{
    const int64_t *item = arrived < most_items ? danbi_reserve_pop(k->in, 1) : NULL;
    if (!item)
        return DANBI_DONE;
    ages[arrived++] = now() - *item;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

static int by_age(const void *first, const void *second)
{
    const int64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

danbi_status arrive_finish(const arrive_kernel *k)
{
    if ((int64_t)arrived != stamped)
        return danbi_fail(k, "%zu of %" PRId64 " items arrived", arrived, stamped);
    qsort(ages, arrived, sizeof ages[0], by_age);
    printf("%" PRId64 "\n", ages[arrived / 2]);
    return DANBI_OK;
}
