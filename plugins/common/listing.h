// Pushes the lines that `danbi devices` reads. The kernel's file first names its struct `kernel`.
#pragma once

#include "streams.h"

static inline void push_field(const kernel *k, const char *text, char end)
{
    const size_t size = strlen(text);
    uint8_t *field = danbi_reserve_push(k->out, size + 1);
    if (!field)
        return;
    for (size_t i = 0; i < size; ++i)
        field[i] = text[i] == '\t' || text[i] == '\n' ? ' ' : text[i];
    field[size] = end;
    danbi_commit_push(k->out);
}

static inline void push_device(const kernel *k, const char *value, const char *label)
{
    push_field(k, value, '\t');
    push_field(k, label ? label : value, '\n');
}
