// A kernel's end of a ring in memory that it shares with Python, whose end is in app/python/danbi/_rings.py.
// The kernel's file first names its struct `kernel` and its items `item`.
//
// The two ends share no position. Each adds the items that it has moved to an eventfd, which also wakes the
// other end, and orders the accesses to the memory.
#pragma once

#include "../common/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#define RING_HEADER_BYTES 4096 // An output's danbi_signal stands here, before the items.

// Each of these is added to a count once.
#define RING_DESCRIBED (UINT64_C(1) << 61)
#define RING_ENDED (UINT64_C(1) << 62)

typedef struct shared_ring {
    void *memory;
    size_t bytes;
    item *items;
    size_t capacity, place;
    size_t usable; // So many items from `place` on are the kernel's, to read or to write.
    size_t untold; // The kernel has moved these, and Python does not know it yet.
    bool has_host_ended;
} shared_ring;

static danbi_status ring_open(kernel *k)
{
    shared_ring *ring = calloc(1, sizeof *ring);
    if (!ring)
        return danbi_fail(k, "out of memory");
    ring->bytes = (size_t)lseek((int)k->params.memory, 0, SEEK_END);
    ring->memory = mmap(NULL, ring->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, (int)k->params.memory, 0);
    if (ring->memory == MAP_FAILED) {
        const int cause = errno;
        free(ring);
        return danbi_fail(k, "cannot map the memory that it shares with Python: %s", strerror(cause));
    }
    close((int)k->params.memory);
    fcntl((int)k->params.from_host, F_SETFD, FD_CLOEXEC);
    fcntl((int)k->params.to_host, F_SETFD, FD_CLOEXEC);
    ring->items = (item *)((char *)ring->memory + RING_HEADER_BYTES);
    ring->capacity = (ring->bytes - RING_HEADER_BYTES) / sizeof(item);
    k->state = ring;
    return DANBI_OK;
}

static void ring_tell(const kernel *k, uint64_t news)
{
    shared_ring *ring = k->state;
    eventfd_write((int)k->params.to_host, ring->untold + news);
    ring->untold = 0;
}

static danbi_status ring_close(const kernel *k)
{
    shared_ring *ring = k->state;
    // After a failure, Python must wait for its message, and not take this for the end of the stream.
    ring_tell(k, danbi_run_state(k) == DANBI_CANCELLED ? 0 : RING_ENDED);
    munmap(ring->memory, ring->bytes);
    free(ring);
    return DANBI_OK;
}

// Gives how many items the kernel may move in one piece, which may be none. It never waits.
static size_t ring_span(const kernel *k)
{
    shared_ring *ring = k->state;
    eventfd_t news;
    if (ring->usable == 0 && eventfd_read((int)k->params.from_host, &news) == 0) {
        ring->usable = news % RING_DESCRIBED;
        ring->has_host_ended = news >= RING_ENDED;
    }
    return smaller(smaller(ring->usable, ring->capacity - ring->place), items_per_call(sizeof(item)));
}

static void ring_advance(shared_ring *ring, size_t count)
{
    ring->place = (ring->place + count) % ring->capacity;
    ring->usable -= count;
    ring->untold += count;
}
