// Sorts each chunk of keys into a run, by a merge sort of its own that stays in one core's caches.
#include "sort.gen.h"

#include "lanes.h"

// Merges two neighbouring pairs of runs of `width` keys. Each pair is merged from both ends to its middle, so
// no run can run out, and four merges are under way at once.
static void merge_two_pairs(const int32_t *keys, int32_t *out, size_t width)
{
    size_t front[2] = {0}, back[2] = {0};
    for (size_t done = 0; done < width; done += LANES)
        for (size_t pair = 0; pair < 2; ++pair) {
            const int32_t *left = keys + 2 * pair * width, *right = left + width;
            int32_t *merged = out + 2 * pair * width;
            const size_t last = width - LANES;
            front[pair] += merge_lesser(left + done - front[pair], right + front[pair], merged + done);
            back[pair] += merge_greater(left + last - back[pair], right + last - done + back[pair],
                                        merged + width + last - done);
        }
}

// Makes runs of twice the `width`. The last ones may be shorter.
static void merge_round(const int32_t *keys, int32_t *out, size_t count, size_t width)
{
    size_t start = 0;
    for (; start + 4 * width <= count; start += 4 * width)
        merge_two_pairs(keys + start, out + start, width);
    for (; start < count; start += 2 * width) {
        const size_t left = smaller(width, count - start);
        merge_runs(adjacent_runs(keys + start, left, smaller(width, count - start - left)), out + start);
    }
}

static void sort_eights(const int32_t *keys, int32_t *out, size_t count)
{
    const size_t whole = count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        sort_eight(keys + i, out + i);
    int32_t rest[LANES];
    for (size_t i = 0; i < LANES; ++i)
        rest[i] = whole + i < count ? keys[whole + i] : INT32_MAX;
    sort_eight(rest, rest);
    memcpy(out + whole, rest, (count - whole) * sizeof *out);
}

static void swap(int32_t **a, int32_t **b)
{
    int32_t *const first = *a;
    *a = *b;
    *b = first;
}

// The rounds go to and fro between `out` and `spare`, and start where they must to end in `out`.
static void sort_run(const int32_t *keys, int32_t *out, int32_t *spare, size_t count)
{
    int32_t *from = out, *to = spare;
    for (size_t width = LANES; width < count; width *= 2)
        swap(&from, &to);
    sort_eights(keys, from, count);
    for (size_t width = LANES; width < count; width *= 2) {
        merge_round(from, to, count, width);
        swap(&from, &to);
    }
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
    sort_run(keys, run, danbi_scratch(k, count * sizeof *keys, NULL), count);

    danbi_commit_pop(k->keys);
    danbi_commit_push(k->runs);
    return DANBI_OK;
}
