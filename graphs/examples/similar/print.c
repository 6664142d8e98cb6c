// Learns the names of all the files, and then prints a line for each picture, with tabs between its fields.
#include "print.gen.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    size_t count;
    char of[][NAME_MAX + 1];
} names;

static danbi_status learn_name(const print_kernel *k, size_t size, size_t number)
{
    const uint8_t *path = danbi_reserve_pop(k->paths, size);
    if (!path)
        return DANBI_DONE;
    size_t room = 64, start = size;
    while (room <= number)
        room *= 2;
    names *known = danbi_scratch(k, sizeof *known + room * sizeof *known->of, NULL);
    while (start > 0 && path[start - 1] != '/' && size - start < NAME_MAX)
        --start;
    for (size_t i = start; i < size; ++i) // a tab or a line break would split the field
        known->of[number][i - start] = (char)(path[i] < ' ' ? '?' : path[i]);
    ++known->count;
    danbi_commit_pop(k->paths);
    return DANBI_OK;
}

static size_t spell(char *text, const names *known, uint32_t picture)
{
    return picture < known->count ? sprintf(text, "%s", known->of[picture])
                                  : sprintf(text, "picture %u", picture + 1);
}

danbi_status print_fire(const print_kernel *k)
{
    const names *known = danbi_scratch(k, sizeof *known, NULL);
    const uint32_t *next_size = danbi_reserve_pop(k->path_sizes, 1);
    if (next_size) {
        const size_t size = *next_size;
        danbi_commit_pop(k->path_sizes);
        return learn_name(k, size, known->count);
    }
    const ranking *ranked = danbi_reserve_pop(k->in, 1);
    char *line = ranked ? (char *)danbi_reserve_push(k->out, (ranked->count + 1) * (NAME_MAX + 16)) : NULL;
    if (!line)
        return DANBI_DONE;
    size_t size = spell(line, known, ranked->picture);
    for (int64_t i = 0; i < ranked->count && i < k->params.top; ++i) {
        line[size++] = '\t';
        size += spell(line + size, known, ranked->matches[i].picture);
        size += sprintf(line + size, "\t%u", ranked->matches[i].distance);
    }
    line[size++] = '\n';
    danbi_commit_push_some(k->out, size);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
