// The open groups of table.group, in a hash table.
#pragma once

#include "../common/text/bytes.h"
#include "bytes_at_once.h"
#include "summary.h"

typedef struct table_slot {
    uint32_t hash;
    uint32_t group; // from 1, or 0 for an empty slot
} table_slot;

typedef struct table_groups {
    const table_summary *summary;
    size_t group_size, count;
    io_bytes groups;
    table_slot *slots;
    size_t slot_count; // a power of 2, and more than twice the groups
    io_bytes sorted;   // an array of pointers to groups
} table_groups;

static inline table_group *table_group_at(const table_groups *self, size_t index)
{
    return (table_group *)(self->groups.data + index * self->group_size);
}

static inline void table_free_groups(const table_groups *self)
{
    free(self->groups.data);
    free(self->slots);
    free(self->sorted.data);
}

static inline uint64_t table_mix(uint64_t hash, uint64_t word)
{
    const unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Gives the 8 bytes at `place` of a text field of `count` bytes, without those after the text's end. The last
// of them is zero unless the text may go on. The first byte is the lowest, as on all machines that DANBI runs
// on.
static inline uint64_t table_word_of(const char *text, size_t count, size_t place)
{
    uint64_t word = 0;
    if (place + sizeof word <= count)
        memcpy(&word, text + place, sizeof word);
    else
        for (size_t i = count; i-- > place;)
            word = word << 8 | (unsigned char)text[i];
    const uint64_t zeros = (word - 0x0101010101010101) & ~word & 0x8080808080808080;
    return word & (zeros ^ (zeros - 1));
}

// These two take a large field by vectors, so that no branch depends on the length of a short text.

static inline uint64_t table_mix_text(uint64_t hash, const char *text, size_t count)
{
    // The bytes of a vector before `size` are kept by the mask that starts `size` bytes before the middle.
    static const char masks[2 * table_at_once] = {[0 ... table_at_once - 1] = '\xff'};
    size_t place = 0;
    for (; place + table_at_once <= count; place += table_at_once) {
        const table_vector bytes = table_load(text + place);
        const uint64_t zeros = table_bits_of((table_matches)(bytes == 0));
        const int size = __builtin_ctzll(zeros | UINT64_C(1) << table_at_once);
        const table_words words = (table_words)(bytes & table_load(masks + table_at_once - size));
        for (int i = 0; i < table_at_once / 8; ++i)
            hash = table_mix(hash, words[i]);
        if (zeros)
            return hash;
    }
    for (;; place += 8) {
        const uint64_t word = table_word_of(text, count, place);
        hash = table_mix(hash, word);
        if (word >> 56 == 0)
            return hash;
    }
}

static inline bool table_is_same_text(const char *one, const char *other, size_t count)
{
    size_t place = 0;
    for (; place + table_at_once <= count; place += table_at_once) {
        const table_vector bytes = table_load(one + place);
        const uint64_t zeros = table_bits_of((table_matches)(bytes == 0));
        const uint64_t differences = table_bits_of((table_matches)(bytes != table_load(other + place)));
        if (zeros | differences)
            return (differences & (zeros ^ (zeros - 1))) == 0;
    }
    for (;; place += 8) {
        const uint64_t word = table_word_of(one, count, place);
        if (word != table_word_of(other, count, place))
            return false;
        if (word >> 56 == 0)
            return true;
    }
}

// There is one zero among keys, and one NaN.
static inline double table_real_key(const table_field *field, const item *row)
{
    const double value = table_real_of(field, row);
    return isnan(value) ? NAN : value + 0.0;
}

// The table's address differs from run to run, so no input can be made to collide. No result depends on it.
static inline uint32_t table_hash(const table_groups *self, int64_t window, const item *row)
{
    uint64_t hash = table_mix((uintptr_t)self, window);
    for (size_t i = 0; i < self->summary->key_count; ++i) {
        const table_field *field = self->summary->keys[i].from;
        uint64_t word = 0;
        if (field->kind == table_real)
            memcpy(&word, &(double){table_real_key(field, row)}, sizeof word);
        else if (field->kind != table_text)
            word = (uint64_t)table_whole(field, row);
        hash = field->kind == table_text ? table_mix_text(hash, &TABLE_AT(char, field, row), field->count)
                                         : table_mix(hash, word);
    }
    return (uint32_t)table_mix(hash, 0);
}

static inline bool table_is_group_of(const table_summary *summary, const table_group *group, int64_t window,
                                     const item *row)
{
    bool is_equal = group->window == window;
    for (size_t i = 0; i < summary->key_count && is_equal; ++i) {
        const table_field *from = summary->keys[i].from, *to = summary->keys[i].to;
        is_equal = from->kind == table_text
                       ? table_is_same_text(&TABLE_AT(char, from, row), &TABLE_AT(char, to, &group->keys),
                                            from->count)
                       : table_order_keys(from, row, to, &group->keys) == 0;
    }
    return is_equal;
}

// Makes a table of `count` slots. `new_numbers`, unless it is NULL, gives each group's new number from 1, or
// 0 if it is gone. False if there is no memory.
static inline bool table_rehash(table_groups *self, size_t count, const uint32_t *new_numbers)
{
    table_slot *slots = calloc(count, sizeof *slots);
    for (size_t i = 0; slots && i < self->slot_count; ++i) {
        table_slot slot = self->slots[i];
        slot.group = slot.group && new_numbers ? new_numbers[slot.group - 1] : slot.group;
        size_t place = slot.hash & (count - 1);
        while (slot.group && slots[place].group)
            place = (place + 1) & (count - 1);
        if (slot.group)
            slots[place] = slot;
    }
    if (!slots)
        return false;
    free(self->slots);
    self->slots = slots;
    self->slot_count = count;
    return true;
}

static inline table_group *table_add_group(table_groups *self, int64_t window, const item *row)
{
    self->groups.size = self->count * self->group_size;
    if (self->count == INT32_MAX || !io_make_room(&self->groups, self->group_size))
        return NULL;
    table_group *group = memset(table_group_at(self, self->count++), 0, self->group_size);
    group->window = window;
    for (size_t i = 0; i < self->summary->key_count; ++i) {
        const table_field *from = self->summary->keys[i].from, *to = self->summary->keys[i].to;
        if (from->kind == table_real)
            table_set_real(to, &group->keys, table_real_key(from, row));
        else
            memcpy(&TABLE_AT(char, to, &group->keys), &TABLE_AT(char, from, row),
                   from->kind == table_text ? table_text_of(from, row).size : from->size);
    }
    return group;
}

static inline void table_prefetch_slot(const table_groups *self, uint32_t hash)
{
    if (self->slots)
        __builtin_prefetch(&self->slots[hash & (self->slot_count - 1)]);
}

// Adds the row's group if it is new. NULL if there is no memory.
static inline table_group *table_group_of(table_groups *self, int64_t window, const item *row, uint32_t hash)
{
    if (2 * self->count >= self->slot_count &&
        !table_rehash(self, self->slot_count ? 2 * self->slot_count : 64, NULL))
        return NULL;
    for (size_t place = hash;; ++place) {
        table_slot *slot = &self->slots[place & (self->slot_count - 1)];
        if (!slot->group) {
            table_group *group = table_add_group(self, window, row);
            *slot = (table_slot){hash, group ? (uint32_t)self->count : 0};
            return group;
        }
        table_group *group = table_group_at(self, slot->group - 1);
        if (slot->hash == hash && table_is_group_of(self->summary, group, window, row))
            return group;
    }
}

static int table_order_pointers(const void *a, const void *b, void *summary)
{
    return table_order_groups(summary, *(table_group *const *)a, *(table_group *const *)b);
}

// Gives the groups whose windows start no later than `last`, in the output's order. NULL if there is no
// memory.
static inline table_group **table_sort_groups(table_groups *self, int64_t last, size_t *count)
{
    if (!io_make_room(&self->sorted, self->count * sizeof(table_group *)))
        return NULL;
    table_group **sorted = (table_group **)self->sorted.data;
    *count = 0;
    for (size_t i = 0; i < self->count; ++i)
        if (table_group_at(self, i)->window <= last)
            sorted[(*count)++] = table_group_at(self, i);
    qsort_r(sorted, *count, sizeof(table_group *), table_order_pointers, (void *)self->summary);
    return sorted;
}

// Removes the groups that table_sort_groups has just given. False if there is no memory.
static inline bool table_drop_groups(table_groups *self, int64_t last)
{
    uint32_t *new_numbers = (uint32_t *)self->sorted.data, kept = 0;
    for (size_t i = 0; i < self->count; ++i) {
        const bool stays = table_group_at(self, i)->window > last;
        if (stays)
            memmove(table_group_at(self, kept++), table_group_at(self, i), self->group_size);
        new_numbers[i] = stays ? kept : 0;
    }
    self->count = kept;
    return self->slot_count == 0 || table_rehash(self, self->slot_count, new_numbers);
}
