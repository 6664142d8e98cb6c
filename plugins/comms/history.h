// The part of a stream that a dynamic kernel still needs, with each item under its number in the stream.
#pragma once

#include "../common/streams.h"

#include <stdlib.h>

typedef struct {
    size_t item_size;
    uint64_t first, end; // It holds the items from `first` to before `end`.
    char *bytes;         // free() releases them
    size_t room;         // in items
} history;

static inline void *history_at(const history *self, uint64_t number)
{
    return self->bytes + (number - self->first) * self->item_size;
}

// Adds `count` items for the caller to fill in, and gives the first. NULL without the memory.
static inline void *history_extend(history *self, size_t count)
{
    const size_t held = self->end - self->first;
    if (held + count >= self->room) {
        char *bytes = realloc(self->bytes, (2 * held + count + 1) * self->item_size);
        if (!bytes)
            return NULL;
        self->bytes = bytes;
        self->room = 2 * held + count + 1;
    }
    self->end += count;
    return history_at(self, self->end - count);
}

// Adds copies of the items, or zeros if `items` is NULL. False without the memory.
static inline bool history_add(history *self, const void *items, size_t count)
{
    void *added = history_extend(self, count);
    if (added && items)
        memcpy(added, items, count * self->item_size);
    else if (added)
        memset(added, 0, count * self->item_size);
    return added;
}

// Lets the items before `number` go. The rest is moved only once that frees as much, so moving stays cheap.
static inline void history_forget(history *self, uint64_t number)
{
    number = smaller(number, self->end);
    if (number <= self->first || number - self->first < self->end - number)
        return;
    memmove(self->bytes, history_at(self, number), (self->end - number) * self->item_size);
    self->first = number;
}

// Reserves up to `most` of the items that have arrived at `in`, and keeps the turn there. It counts none if a
// change is due, so that they meet the new values. The caller commits `*count` of them.
#define RESERVE_ARRIVED(k, most, count)                                                                      \
    ({                                                                                                       \
        danbi_keep_ticket((k)->in);                                                                          \
        const __auto_type arrived_ = danbi_reserve_pop_available((k)->in, most, count);                      \
        if (arrived_ && danbi_change_is_due(k))                                                              \
            *(count) = 0;                                                                                    \
        arrived_;                                                                                            \
    })
