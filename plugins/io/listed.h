// The files that io.list has found. They are inputs of the run, though none is open while it starts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef struct io_listing {
    char *const *paths;
    size_t count;
    const struct io_listing *next;
} io_listing;

// Weak, so that all kernels of a program share one. Only `init` hooks read it, and they run in turn.
__attribute__((weak)) const io_listing *_Atomic danbi_io_listings; // NOLINT(misc-definitions-in-headers)

static inline bool io_is_listed(const struct stat *file)
{
    struct stat other;
    for (const io_listing *listing = danbi_io_listings; listing; listing = listing->next)
        for (size_t i = 0; i < listing->count; ++i)
            if (stat(listing->paths[i], &other) == 0 && other.st_dev == file->st_dev &&
                other.st_ino == file->st_ino)
                return true;
    return false;
}
