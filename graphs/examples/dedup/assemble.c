// Puts the chunks in order. Any may come again, so each is also kept in a temporary file.
#include "assemble.gen.h"

#include "archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    FILE *file;
    off_t *ends; // of each chunk in the file, after a 0
    size_t count, capacity;
} shelf;

static bool make_room(shelf *kept)
{
    if (kept->count + 1 < kept->capacity)
        return true;
    off_t *ends = realloc(kept->ends, (2 * kept->count + 64) * sizeof *ends);
    if (!ends)
        return false;
    ends[0] = 0;
    kept->ends = ends;
    kept->capacity = 2 * kept->count + 64;
    return true;
}

static void clear(void *scratch)
{
    shelf *kept = scratch;
    if (kept->file)
        fclose(kept->file);
    free(kept->ends);
}

static danbi_status take_new(const assemble_kernel *k, shelf *kept)
{
    uint32_t size;
    const uint8_t *chunk = pop_number(k->in_sizes, &size) ? danbi_reserve_pop(k->in, size) : NULL;
    if (!chunk || !push_bytes(k->out, chunk, size))
        return DANBI_DONE;
    if (!kept->file)
        kept->file = tmpfile();
    if (!kept->file || !make_room(kept) || fwrite(chunk, 1, size, kept->file) != size ||
        fflush(kept->file) != 0)
        return danbi_fail(k, "cannot keep a chunk in a temporary file: %s", strerror(errno));
    kept->ends[kept->count + 1] = kept->ends[kept->count] + size;
    ++kept->count;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

static danbi_status repeat(const assemble_kernel *k, const shelf *kept, uint32_t number)
{
    if (number > kept->count)
        return danbi_fail(k, "the archive is damaged: it repeats chunk %u of %zu", number, kept->count);
    const off_t start = kept->ends[number - 1], size = kept->ends[number] - start;
    uint8_t *room = danbi_reserve_push(k->out, size);
    if (!room)
        return DANBI_DONE;
    if (pread(fileno(kept->file), room, size, start) != size)
        return danbi_fail(k, "cannot read a chunk back from the temporary file");
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status assemble_fire(const assemble_kernel *k)
{
    shelf *kept = danbi_scratch(k, sizeof *kept, clear);
    uint32_t entry;
    if (!pop_number(k->order, &entry))
        return DANBI_DONE;
    return entry == new_chunk ? take_new(k, kept) : repeat(k, kept, entry);
}
