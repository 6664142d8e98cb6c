// Takes whole pictures from the port `in`. The kernel's file first names `kernel` and `item`, and defines
// IMAGE_HAS_IN_SHAPE as whether its port `in_shape` is connected.
#pragma once

#include "../common/pictures.h"
#include "../io/stream.h"

typedef struct picture {
    picture_size size;
    const item *items; // NULL if there is no picture
    io_bytes gathered; // This holds the items if they are a whole stream, and else they are still reserved.
} picture;

static inline picture_size stated_size(const kernel *k)
{
    return (picture_size){k->params.width, k->params.height, k->params.channels};
}

static inline danbi_status check_stated_size(const kernel *k)
{
    return IMAGE_HAS_IN_SHAPE || k->params.width > 0 || k->params.height > 0
               ? DANBI_OK
               : danbi_fail(k, PICTURE_HAS_NO_SIZE, "in_shape");
}

// With one side unknown, the whole stream is one picture. The first firing keeps its turn until it has it
// all.
static inline danbi_status gather_stream(const kernel *k, picture *taken)
{
    io_bytes *bytes = &taken->gathered;
    size_t count;
    danbi_keep_ticket(k->in);
    for (const item *in; (in = danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)), &count));) {
        if ((bytes->size / sizeof(item) + count) / taken->size.channels > picture_most_pixels)
            return danbi_fail(k, PICTURE_HAS_NO_END);
        if (!io_append(bytes, in, count * sizeof(item)))
            return danbi_fail(k, "out of memory");
        danbi_commit_pop(k->in);
    }
    const size_t rest = picture_complete(&taken->size, bytes->size / sizeof(item));
    if (rest > 0 && danbi_run_state(k) == DANBI_RUNNING)
        danbi_warn(k, "the last %zu items fill no row or column, and are left out", rest);
    if (picture_items(taken->size) == 0 || danbi_run_state(k) == DANBI_CANCELLED)
        return DANBI_DONE;
    taken->items = (const item *)bytes->data;
    return DANBI_OK;
}

// Gives the reserved items back if a change of parameters has come during the wait, so that they meet it.
#define YIELDS_TO_CHANGE(k, port)                                                                            \
    (danbi_change_is_due(k) ? (danbi_commit_pop_some(port, 0), true) : (danbi_consume_ticket(port), false))

static inline danbi_status reserve_picture(const kernel *k, picture *taken)
{
    const picture_size size = taken->size;
    if ((double)size.width * (double)size.height * (double)size.channels > 1e15)
        return danbi_fail(k, "a picture of %zu by %zu pixels is too large", size.width, size.height);
    const size_t wanted = picture_items(size);
    size_t count = 0;
    danbi_keep_ticket(k->in);
    const item *items =
        wanted > 0 ? danbi_reserve_pop_up_to(k->in, wanted, &count) : danbi_reserve_pop(k->in, 0);
    if (!items)
        return DANBI_DONE;
    if (count < wanted) {
        if (danbi_run_state(k) == DANBI_RUNNING)
            danbi_warn(k, "the last picture has only %zu of its %zu items, and is left out", count, wanted);
        danbi_commit_pop(k->in);
        return DANBI_DONE;
    }
    if (IMAGE_HAS_IN_SHAPE)
        danbi_consume_ticket(k->in);
    if (IMAGE_HAS_IN_SHAPE || !YIELDS_TO_CHANGE(k, k->in))
        taken->items = items;
    return DANBI_OK;
}

// If this gives no items, the firing ends with its status. Either way, release_picture follows.
static inline danbi_status take_picture(const kernel *k, picture *taken)
{
    *taken = (picture){.size = stated_size(k)};
#if IMAGE_HAS_IN_SHAPE
    danbi_keep_ticket(k->in_shape);
    const io_shape *shape = danbi_reserve_pop(k->in_shape, 1);
    if (!shape)
        return DANBI_DONE;
    if (YIELDS_TO_CHANGE(k, k->in_shape))
        return DANBI_OK;
    taken->size = (picture_size){shape->width, shape->height, taken->size.channels};
    danbi_commit_pop(k->in_shape);
    return reserve_picture(k, taken);
#else
    return picture_items(taken->size) == 0 ? gather_stream(k, taken) : reserve_picture(k, taken);
#endif
}

static inline void release_picture(const kernel *k, const picture *taken)
{
    if (taken->items && !taken->gathered.data)
        danbi_commit_pop(k->in);
    free(taken->gathered.data);
}
