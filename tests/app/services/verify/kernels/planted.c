// The kernels of planted.danbi.
#include "keep.gen.h"
#include "numbers.gen.h"
#include "pack.gen.h"
#include "racy.gen.h"

#include "workers.h"

#include <stdatomic.h>
#include <unistd.h>

static bool is_planted(const char *fault, const char *name)
{
    return strcmp(fault, name) == 0 && !has_one_worker();
}

danbi_status numbers_fire(const numbers_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (int64_t)(k->first + i);
    return DANBI_OK;
}

// The race: firings count themselves in a variable that they share, and take the count for their item's
// number. It is lost for certain, because the firing of item 40 dawdles until a later one has been counted.
static _Atomic int64_t counted;

static int64_t number_by_counting(int64_t item)
{
    static _Atomic bool overtaken;
    if (item < 40)
        return item;
    while (item == 40 && !overtaken && !has_one_worker())
        usleep(1000);
    const int64_t number = 40 + counted++;
    overtaken = true;
    return number;
}

danbi_status racy_fire(const racy_kernel *k)
{
    const int64_t *item = danbi_reserve_pop(k->in, 1);
    int64_t *result = item ? danbi_reserve_push(k->out, 1) : NULL;
    if (!result)
        return DANBI_DONE;
    *result = strcmp(k->params.fault, "race") == 0 ? number_by_counting(*item) : *item;
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status pack_fire(const pack_kernel *k)
{
    const int64_t *item = danbi_reserve_pop(k->in, 1);
    if (!item)
        return DANBI_DONE;
    const int64_t value = *item;
    danbi_commit_pop(k->in);
    if (value == 99 && is_planted(k->params.fault, "loss"))
        return DANBI_OK;
    if (value == 50 && is_planted(k->params.fault, "failure"))
        return danbi_fail(k, "planted");

    padded *record = danbi_reserve_push(k->out, 1);
    if (!record)
        return DANBI_DONE;
    memset(record, getpid(), sizeof *record); // the padding differs from run to run
    record->tag = 1;
    record->values[0] = value;
    record->values[1] = value == 7 && is_planted(k->params.fault, "field") ? -1 : 0;
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status keep_fire(const keep_kernel *k, size_t n)
{
    const uint64_t left = k->params.take - k->first;
    return left <= n ? danbi_done_after(k, left) : DANBI_OK;
}
