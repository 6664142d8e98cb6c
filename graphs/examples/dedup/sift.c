// Sends each chunk that it has not seen to be compressed, and tells `store` of every chunk.
#include "sift.gen.h"

#include "archive.h"

#include <stdlib.h>

typedef struct {
    codec_hash hash;
    uint32_t number; // 0 in a free slot
} slot;

typedef struct {
    slot *slots;
    size_t capacity; // a power of two
    uint32_t count;
} known_chunks;

static void forget(void *known)
{
    free(((known_chunks *)known)->slots);
}

// The slot that holds the hash, or the free one where it belongs.
static slot *find(const known_chunks *known, const codec_hash *hash)
{
    size_t place;
    memcpy(&place, hash->bytes, sizeof place);
    for (;; ++place) {
        slot *found = &known->slots[place & (known->capacity - 1)];
        if (found->number == 0 || memcmp(found->hash.bytes, hash->bytes, sizeof hash->bytes) == 0)
            return found;
    }
}

static bool grow(known_chunks *known)
{
    known_chunks larger = {.capacity = known->capacity ? 2 * known->capacity : 64, .count = known->count};
    larger.slots = known->count < archive_end / 2 ? calloc(larger.capacity, sizeof(slot)) : NULL;
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < known->capacity; ++i)
        if (known->slots[i].number != 0)
            *find(&larger, &known->slots[i].hash) = known->slots[i];
    free(known->slots);
    *known = larger;
    return true;
}

danbi_status sift_fire(const sift_kernel *k)
{
    known_chunks *known = danbi_scratch(k, sizeof *known, forget);
    if (known->count >= known->capacity / 2 && !grow(known))
        return danbi_fail(k, "there are too many chunks to remember");
    uint32_t size;
    const codec_hash *hash = danbi_reserve_pop(k->hashes, 1);
    const uint8_t *chunk = hash && pop_number(k->in_sizes, &size) ? danbi_reserve_pop(k->in, size) : NULL;
    if (!chunk)
        return DANBI_DONE;

    slot *seen = find(known, hash);
    if (!push_number(k->order, seen->number))
        return DANBI_DONE;
    if (seen->number == new_chunk) {
        *seen = (slot){*hash, ++known->count};
        if (!push_number(k->out_sizes, size) || !push_bytes(k->out, chunk, size))
            return DANBI_DONE;
    }
    danbi_commit_pop(k->hashes);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
