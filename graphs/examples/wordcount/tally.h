// A table of words and their counts. Its entries lie one after another, so the whole of it can be sent as
// one piece, and added to another table.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t count;
    uint32_t hash, length;
    uint8_t letters[]; // padded with zeros to a multiple of 8
} entry;

typedef struct {
    uint8_t *entries;
    size_t size, capacity;
    size_t *slots; // where an entry starts, plus 1; 0 if free
    size_t words, slot_count;
} tally;

static inline size_t entry_size(size_t length)
{
    return sizeof(entry) + (length + 7) / 8 * 8;
}

static inline entry *entry_at(const tally *table, size_t place)
{
    return (entry *)(table->entries + place);
}

static inline void free_tally(void *table)
{
    free(((tally *)table)->entries);
    free(((tally *)table)->slots);
}

static inline void clear_tally(tally *table)
{
    table->size = table->words = 0;
    if (table->slots)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
}

// The slot of the word, or the free one where it belongs.
static inline size_t *find_slot(const tally *table, const uint8_t *word, uint32_t length, uint32_t hash)
{
    for (size_t place = hash;; ++place) {
        size_t *slot = &table->slots[place & (table->slot_count - 1)];
        const entry *found = *slot ? entry_at(table, *slot - 1) : NULL;
        if (!found ||
            (found->hash == hash && found->length == length && memcmp(found->letters, word, length) == 0))
            return slot;
    }
}

static inline bool add_slots(tally *table)
{
    free(table->slots);
    table->slot_count = table->slot_count ? 2 * table->slot_count : 256;
    table->slots = calloc(table->slot_count, sizeof *table->slots);
    for (size_t place = 0; table->slots && place < table->size;) {
        const entry *each = entry_at(table, place);
        *find_slot(table, each->letters, each->length, each->hash) = place + 1;
        place += entry_size(each->length);
    }
    return table->slots != NULL;
}

// False if there is no memory.
static inline bool add_word(tally *table, const uint8_t *word, uint32_t length, uint32_t hash, uint64_t count)
{
    if ((!table->slots || table->words >= table->slot_count / 2) && !add_slots(table))
        return false;
    size_t *slot = find_slot(table, word, length, hash);
    if (*slot == 0) {
        const size_t end = table->size + entry_size(length);
        if (end > table->capacity) {
            uint8_t *entries = realloc(table->entries, 2 * end);
            if (!entries)
                return false;
            table->entries = entries;
            table->capacity = 2 * end;
        }
        entry *added = memset(entry_at(table, table->size), 0, entry_size(length));
        added->hash = hash;
        added->length = length;
        memcpy(added->letters, word, length);
        *slot = table->size + 1;
        table->size = end;
        ++table->words;
    }
    entry_at(table, *slot - 1)->count += count;
    return true;
}
