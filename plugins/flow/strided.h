// Copies between a stream and the rounds in which flow.split and flow.join take turns.
#pragma once

#include <stddef.h>
#include <string.h>

// Copies `runs` runs of `length` items, whose starts are so many items apart on each side.
static inline void copy_runs(void *to, size_t to_step, const void *from, size_t from_step, size_t runs,
                             size_t length, size_t item_size)
{
    char *target = to;
    const char *source = from;
    if (length == 1) { // the size is then a constant, and the copy no call
        for (size_t i = 0; i < runs; ++i)
            memcpy(target + i * to_step * item_size, source + i * from_step * item_size, item_size);
        return;
    }
    for (size_t i = 0; i < runs; ++i)
        memcpy(target + i * to_step * item_size, source + i * from_step * item_size, length * item_size);
}
