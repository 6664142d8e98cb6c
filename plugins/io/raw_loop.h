// Reads the raw items of a regular file over and over. The kernel's file first names `kernel` and `item`.
#pragma once

#include "looping.h"
#include "positioned.h"

typedef struct io_lap {
    off_t start;
    uint64_t items;
} io_lap;

// Gives the whole frames among the `items` that begin at `start`. A lap may be empty.
static inline io_lap io_plan_lap(const kernel *k, const io_stream *stream, off_t start, uint64_t items)
{
    const uint64_t grain = io_loop_grain(danbi_signal_of(k, out)), rest = items % grain;
    if (items == rest)
        io_end_empty_loop(k, stream);
    else if (rest > 0)
        danbi_warn(k, "%s ends in a partial frame (%llu of %llu items), which the loop leaves out",
                   stream->name, (unsigned long long)rest, (unsigned long long)grain);
    return (io_lap){start, items - rest};
}

// Reads `count` items of the endless stream, from its item `first` on. A short lap is read only once.
static inline danbi_status io_read_laps(const kernel *k, const io_stream *stream, io_lap lap, uint64_t first,
                                        item *items, size_t count)
{
    const uint64_t place = first % lap.items;
    const size_t once = smaller(count, lap.items), tail = smaller(once, lap.items - place);
    if (io_read_from(k, stream, lap.start + (off_t)(place * sizeof(item)), items, tail * sizeof(item)) !=
            DANBI_OK ||
        io_read_from(k, stream, lap.start, items + tail, (once - tail) * sizeof(item)) != DANBI_OK)
        return DANBI_FAILED;
    for (size_t done = once; done < count; done *= 2)
        memcpy(items + done, items, smaller(done, count - done) * sizeof(item));
    return DANBI_OK;
}
