// Feeds the sort chunk by chunk, and tells split what to merge with what.
//
// The plan is a bottom-up merge sort: chunks merge in pairs, then those runs in pairs, and so on. Only
// the first round can be planned while keys still arrive, since a pipe does not tell its length.
#include "source.gen.h"

#include "runs.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t made;    // random keys so far
    size_t keys;    // keys of the present sort that have gone out
    size_t planned; // how many of those are in the plan's first round
} progress;

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

// ---- The plan ----

// Plans the merge of the two runs of `width` keys that begin at key `start`. Near the end of the `total`
// they are shorter, and the second may be empty.
static void plan_pair(const source_kernel *k, size_t start, size_t width, size_t total)
{
    const size_t length = smaller(2 * width, total - start);
    const size_t left = smaller(width, length);

    for (size_t begin = 0; begin < length; begin += k->params.piece) {
        merge_step *step = danbi_reserve_push(k->plan, 1);
        if (!step)
            return;
        memset(step, 0, sizeof *step); // the padding too, so that two runs can be compared byte for byte
        step->left = left;
        step->right = length - left;
        step->begin = begin;
        step->end = smaller(begin + k->params.piece, length);
        step->fresh = width == (size_t)k->params.chunk;
        step->last = length == total;
        danbi_commit_push(k->plan);
    }
}

// A pair of chunks is planned once a key follows it, which shows that its merge is not the last.
static void plan_so_far(const source_kernel *k, progress *p)
{
    const size_t pair = 2 * k->params.chunk;
    for (; p->planned + pair < p->keys; p->planned += pair)
        plan_pair(k, p->planned, k->params.chunk, p->keys);
}

static void plan_the_rest(const source_kernel *k, progress *p)
{
    plan_pair(k, p->planned, k->params.chunk, p->keys);
    for (size_t width = 2 * k->params.chunk; width < p->keys; width *= 2)
        for (size_t start = 0; start < p->keys; start += 2 * width)
            plan_pair(k, start, width, p->keys);
    p->keys = p->planned = 0;
}

// ---- The keys ----

static size_t pass_chunk(const source_kernel *k)
{
    size_t count = 0;
    const int32_t *in = danbi_reserve_pop_up_to(k->in, k->params.chunk, &count);
    int32_t *keys = in ? danbi_reserve_push(k->keys, count) : NULL;
    if (!keys)
        return 0;
    memcpy(keys, in, count * sizeof *keys);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->keys);
    return count;
}

// Scrambles a key's number. This kernel is sequential, so it keeps to 32 bits, of which a vector holds eight.
static uint32_t random_32_bits(uint32_t n)
{
    n *= 0x9e3779b9;
    n = (n ^ n >> 16) * 0x85ebca6b;
    n = (n ^ n >> 13) * 0xc2b2ae35;
    return n ^ n >> 16;
}

// Random keys are sorted in batches that fit the feedback queue, so a long run needs no more memory.
static size_t batch_length(const source_kernel *k)
{
    return divide_up(k->params.room, k->params.chunk) * k->params.chunk;
}

// Each batch draws from the next slice of the integers, which puts the whole output in order.
static size_t make_chunk(const source_kernel *k, progress *p)
{
    const size_t made = p->made;
    const size_t count = smaller(k->params.chunk, k->params.count - made);
    if (count == 0 || danbi_run_state(k) != DANBI_RUNNING)
        return 0;
    int32_t *keys = danbi_reserve_push(k->keys, count);
    if (!keys)
        return 0;

    const uint32_t slice = UINT32_MAX / divide_up(k->params.count, batch_length(k));
    const uint32_t lowest = (uint32_t)INT32_MIN + made / batch_length(k) * slice;
    uint32_t number = made;
    for (size_t i = 0; i < count; ++i)
        keys[i] = (int32_t)(lowest + (uint32_t)((uint64_t)random_32_bits(number++) * slice >> 32));
    danbi_commit_push(k->keys);
    p->made += count;
    return count;
}

// ---- The kernel ----

danbi_status source_init(source_kernel *k)
{
    if (k->params.chunk < 1 || k->params.piece < 1)
        return danbi_fail(k, "chunk and piece must be at least 1");
    if (k->params.count < 0)
        return danbi_fail(k, "count is %lld, but cannot be negative", (long long)k->params.count);
    k->state = calloc(1, sizeof(progress));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status source_fire(const source_kernel *k)
{
    progress *p = k->state;
    const bool has_input = k->params.input[0] != '\0';
    const size_t count = has_input ? pass_chunk(k) : make_chunk(k, p);

    p->keys += count;
    plan_so_far(k, p);
    if (count == 0 || (!has_input && p->keys == batch_length(k)))
        plan_the_rest(k, p);
    return count > 0 ? DANBI_OK : DANBI_DONE;
}

danbi_status source_finish(const source_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
