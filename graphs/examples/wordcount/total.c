// Adds up the entries of all the tables, and at the end prints them, the most frequent first.
#include "total.gen.h"

#include "tally.h"

#include <inttypes.h>
#include <stdio.h>

static int compare_entries(const void *first, const void *second)
{
    const entry *a = *(const entry *const *)first, *b = *(const entry *const *)second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    const int order = memcmp(a->letters, b->letters, a->length < b->length ? a->length : b->length);
    return order != 0 ? order : a->length < b->length ? -1 : 1;
}

static bool print_entry(const total_kernel *k, const entry *each)
{
    char count[24];
    const size_t size = sprintf(count, "%7" PRIu64 " ", each->count);
    uint8_t *line = danbi_reserve_push(k->out, size + each->length + 1);
    if (!line)
        return false;
    memcpy(line, count, size);
    memcpy(line + size, each->letters, each->length);
    line[size + each->length] = '\n';
    danbi_commit_push(k->out);
    return true;
}

static danbi_status print_all(const total_kernel *k, const tally *table)
{
    const entry **sorted = (const entry **)calloc(table->words + 1, sizeof(const void *));
    if (!sorted)
        return danbi_fail(k, "out of memory");
    for (size_t i = 0, place = 0; i < table->words; place += entry_size(sorted[i++]->length))
        sorted[i] = entry_at(table, place);
    qsort((void *)sorted, table->words, sizeof(const void *), compare_entries);
    for (size_t i = 0; i < table->words && print_entry(k, sorted[i]);)
        ++i;
    free((void *)sorted);
    return DANBI_DONE;
}

danbi_status total_fire(const total_kernel *k)
{
    tally *table = danbi_scratch(k, sizeof *table, free_tally);
    const uint64_t *start = danbi_reserve_pop(k->entries, sizeof(entry) / sizeof *start);
    if (!start)
        return print_all(k, table);
    entry next;
    memcpy(&next, start, sizeof next);
    danbi_commit_pop(k->entries);

    const uint64_t *letters =
        danbi_reserve_pop(k->entries, (entry_size(next.length) - sizeof next) / sizeof *letters);
    if (!letters)
        return DANBI_DONE;
    if (!add_word(table, (const uint8_t *)letters, next.length, next.hash, next.count))
        return danbi_fail(k, "out of memory");
    danbi_commit_pop(k->entries);
    return DANBI_OK;
}
