// Sorts each chunk of keys into a run, by radix sort: one stable pass for each byte, lowest first.
#include "sort.gen.h"

enum { BYTES = sizeof(int32_t), BYTE_VALUES = 256 };

// With the sign bit flipped, negative keys come first.
static inline uint8_t byte_of(int32_t key, int byte)
{
    return ((uint32_t)key ^ 0x80000000) >> 8 * byte;
}

// Copies the keys in the order of one byte. `tally` says how many have each value of it.
static inline void order_by(int byte, const size_t *tally, const int32_t *from, int32_t *to, size_t count)
{
    int32_t *next[BYTE_VALUES];
    for (int value = 0; value < BYTE_VALUES; ++value) {
        next[value] = to;
        to += tally[value];
    }
    for (size_t i = 0; i < count; ++i)
        *next[byte_of(from[i], byte)]++ = from[i];
}

static void radix_sort(const int32_t *keys, int32_t *run, int32_t *spare, size_t count)
{
    size_t tally[BYTES][BYTE_VALUES] = {0};
    for (size_t i = 0; i < count; ++i)
        for (int byte = 0; byte < BYTES; ++byte)
            ++tally[byte][byte_of(keys[i], byte)];

    order_by(0, tally[0], keys, spare, count);
    order_by(1, tally[1], spare, run, count);
    order_by(2, tally[2], run, spare, count);
    order_by(3, tally[3], spare, run, count);
}

danbi_status sort_fire(const sort_kernel *k)
{
    size_t count = 0;
    const int32_t *keys = danbi_reserve_pop_up_to(k->keys, k->params.chunk, &count);
    if (!keys)
        return DANBI_DONE;

    // Reserving before the work passes the turn on, so the next firing sorts beside this one.
    int32_t *run = danbi_reserve_push(k->runs, count);
    if (!run)
        return DANBI_DONE;
    radix_sort(keys, run, danbi_scratch(k, count * sizeof *keys, NULL), count);

    danbi_commit_pop(k->keys);
    danbi_commit_push(k->runs);
    return DANBI_OK;
}
