// Feeds deflate block by block, and says with each block how much history lies before it.
#include "source.gen.h"

#include <stdlib.h>
#include <string.h>

enum {
    WINDOW = 32768, // how far back the deflate format can refer
    LARGEST_BLOCK = 1 << 30,
};

typedef struct {
    size_t sent;
    uint64_t random;
} progress;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t pass_block(const source_kernel *k)
{
    size_t size = 0;
    const uint8_t *in = danbi_reserve_pop_up_to(k->in, k->params.block, &size);
    uint8_t *bytes = in ? danbi_reserve_push(k->bytes, size) : NULL;
    if (!bytes)
        return 0;
    memcpy(bytes, in, size);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->bytes);
    return size;
}

static const char *random_word(uint64_t *random)
{
    static const char *const words[] = {
        "a ",      "the ",    "every ", "no ",     "kernel ", "queue ",   "ticket ", "worker ",
        "fiber ",  "stream ", "item ",  "graph ",  "pushes ", "pops ",    "peeks ",  "waits ",
        "fires ",  "fills ",  "ends ",  "steals ", "full ",   "empty ",   "idle ",   "parallel ",
        "before ", "after ",  "and ",   "until ",  "again, ", "first.\n", "too.\n",  "now.\n",
    };
    *random = *random * 6364136223846793005 + 1442695040888963407;
    return words[(*random >> 32) % (sizeof words / sizeof *words)];
}

static size_t make_block(const source_kernel *k, progress *p)
{
    const size_t size = smaller(k->params.block, k->params.count - p->sent);
    if (size == 0 || danbi_run_state(k) != DANBI_RUNNING)
        return 0;
    uint8_t *bytes = danbi_reserve_push(k->bytes, size);
    if (!bytes)
        return 0;
    for (size_t i = 0; i < size;)
        for (const char *letter = random_word(&p->random); *letter && i < size; ++letter)
            bytes[i++] = *letter;
    danbi_commit_push(k->bytes);
    return size;
}

danbi_status source_init(source_kernel *k)
{
    if (k->params.block < 1 || k->params.block > LARGEST_BLOCK)
        return danbi_fail(k, "block is %lld, but must be from 1 to %d", (long long)k->params.block,
                          LARGEST_BLOCK);
    if (k->params.count < 0)
        return danbi_fail(k, "count is %lld, but cannot be negative", (long long)k->params.count);
    k->state = calloc(1, sizeof(progress));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status source_fire(const source_kernel *k)
{
    progress *p = k->state;
    const size_t size = k->params.input[0] != '\0' ? pass_block(k) : make_block(k, p);

    block_cut *cut = danbi_reserve_push(k->cuts, 1);
    if (!cut)
        return DANBI_DONE;
    *cut = (block_cut){
        .history = smaller(p->sent, WINDOW),
        .size = size,
        .keep = size > 0 ? smaller(p->sent + size, WINDOW) : 0,
    };
    danbi_commit_push(k->cuts);

    p->sent += size;
    return size > 0 ? DANBI_OK : DANBI_DONE;
}

danbi_status source_finish(const source_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
