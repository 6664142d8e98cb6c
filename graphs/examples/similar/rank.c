// Orders a shortlist by a finer measure, which compares the pictures region by region.
#include "rank.gen.h"

#include "sizes.h"

#include <stdlib.h>

// What it costs to turn each region of `from` into the nearest one of `to`.
static uint32_t cost(const signature *from, const signature *to)
{
    uint32_t sum = 0;
    for (const region *own = from->regions; own < from->regions + region_count; ++own) {
        int least = INT32_MAX;
        for (const region *other = to->regions; other < to->regions + region_count; ++other) {
            int distance = 0;
            for (int feature = 0; feature < 5; ++feature)
                distance += abs(own->features[feature] - other->features[feature]);
            least = other->size > 0 && distance < least ? distance : least;
        }
        sum += own->size * least;
    }
    return sum;
}

static ranking rank(const shortlist *list)
{
    ranking ranked = {.picture = list->query.picture, .count = list->count};
    for (size_t i = 0; i < list->count; ++i) {
        const signature *candidate = &list->candidates[i];
        const uint32_t distance =
            (cost(&list->query, candidate) + cost(candidate, &list->query)) / pixel_count;
        size_t place = i;
        for (; place > 0 && ranked.matches[place - 1].distance > distance; --place)
            ranked.matches[place] = ranked.matches[place - 1];
        ranked.matches[place] = (match){candidate->picture, distance};
    }
    return ranked;
}

danbi_status rank_fire(const rank_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = rank(&k->in[i]);
    return DANBI_OK;
}
