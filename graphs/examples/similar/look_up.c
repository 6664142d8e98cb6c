// Gathers every signature, and then lists for each picture those nearest to it in overall colour.
#include "look_up.gen.h"

#include "sizes.h"

#include <stdlib.h>

typedef struct {
    size_t count, answered;
    signature all[];
} catalogue;

// Of pictures equally near, the earlier ones.
static void fill(shortlist *list, const catalogue *known, size_t asked)
{
    *list = (shortlist){.query = known->all[asked]};
    int distances[shortlist_size + 1];
    size_t nearest[shortlist_size + 1];
    for (size_t other = 0; other < known->count; ++other) {
        int distance = 0;
        for (int channel = 0; channel < 3; ++channel)
            distance += abs(known->all[other].colour[channel] - list->query.colour[channel]);
        if (other == asked)
            continue;
        size_t place = list->count;
        for (; place > 0 && distances[place - 1] > distance; --place) {
            distances[place] = distances[place - 1];
            nearest[place] = nearest[place - 1];
        }
        distances[place] = distance;
        nearest[place] = other;
        list->count += list->count < shortlist_size;
    }
    for (size_t i = 0; i < list->count; ++i)
        list->candidates[i] = known->all[nearest[i]];
}

danbi_status look_up_fire(const look_up_kernel *k)
{
    catalogue *known = danbi_scratch(k, sizeof *known, NULL);
    const signature *next = danbi_reserve_pop(k->in, 1);
    if (next) {
        size_t room = 64;
        while (room <= known->count)
            room *= 2;
        known = danbi_scratch(k, sizeof *known + room * sizeof *next, NULL);
        known->all[known->count++] = *next;
        danbi_commit_pop(k->in);
        return DANBI_OK;
    }
    shortlist *list = known->answered < known->count ? danbi_reserve_push(k->out, 1) : NULL;
    if (!list)
        return DANBI_DONE;
    fill(list, known, known->answered++);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
