// Counts the words of one piece, and sends the table on. Each word is on a line of its own.
#include "count.gen.h"

#include "tally.h"

// The hash is FNV-1a.
static bool count_words(tally *table, const uint8_t *text, size_t size)
{
    for (size_t end = 0; end < size; ++end) {
        const size_t start = end;
        uint32_t hash = 2166136261;
        while (end < size && text[end] != '\n')
            hash = (hash ^ text[end++]) * 16777619;
        if (end > start && !add_word(table, text + start, end - start, hash, 1))
            return false;
    }
    return true;
}

danbi_status count_fire(const count_kernel *k)
{
    const uint32_t *size = danbi_reserve_pop(k->in_sizes, 1);
    const uint8_t *text = size ? danbi_reserve_pop(k->in, *size) : NULL;
    if (!text)
        return DANBI_DONE;
    tally *table = danbi_scratch(k, sizeof *table, free_tally);
    clear_tally(table);
    if (!count_words(table, text, *size))
        return danbi_fail(k, "out of memory");
    danbi_commit_pop(k->in_sizes);
    danbi_commit_pop(k->in);
    if (table->size == 0)
        return DANBI_OK;

    uint64_t *entries = danbi_reserve_push(k->entries, table->size / sizeof *entries);
    if (!entries)
        return DANBI_DONE;
    memcpy(entries, table->entries, table->size);
    danbi_commit_push(k->entries);
    return DANBI_OK;
}
