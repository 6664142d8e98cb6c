// Bytes in memory that grows as needed.
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct io_bytes {
    char *data;
    size_t size, capacity;
} io_bytes;

// For `more` bytes and a zero after them. False if there is no memory.
static inline bool io_make_room(io_bytes *bytes, size_t more)
{
    if (bytes->capacity - bytes->size > more)
        return true;
    const size_t capacity = bytes->size + more + bytes->size / 2 + 64;
    char *data = capacity > more ? realloc(bytes->data, capacity) : NULL;
    if (data)
        *bytes = (io_bytes){data, bytes->size, capacity};
    return data != NULL;
}

// Keeps a zero after the bytes.
static inline bool io_append(io_bytes *bytes, const void *more, size_t size)
{
    if (!io_make_room(bytes, size))
        return false;
    memcpy(bytes->data + bytes->size, more, size);
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
    return true;
}

static inline void io_drop_front(io_bytes *bytes, size_t size)
{
    bytes->size -= size;
    if (size > 0)
        memmove(bytes->data, bytes->data + size, bytes->size);
}
