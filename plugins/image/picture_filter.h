// The firing of a kernel that makes one picture of another. Pictures are worked on side by side, and tickets
// keep them in order. The kernel's file first does what picture_input.h asks, and defines
// IMAGE_HAS_OUT_SHAPE.
#pragma once

#include "picture_input.h"

typedef picture_size size_rule(const kernel *k, picture_size given);

// Neither picture is empty.
typedef void picture_work(const kernel *k, const item *in, picture_size size, item *out);

static inline picture_size same_size(const kernel *k, picture_size given)
{
    (void)k;
    return given;
}

static inline danbi_status push_filtered(const kernel *k, const picture *taken, picture_size size,
                                         picture_work *work)
{
#if IMAGE_HAS_OUT_SHAPE
    const io_shape shape = {size.width, size.height};
    const bool is_read = PUSH_ALL(k->out_shape, &shape, 1);
    if (!is_read)
        return DANBI_DONE;
#endif
    item *out = danbi_reserve_push(k->out, picture_items(size));
    if (!out)
        return DANBI_DONE;
    if (picture_items(size) > 0)
        work(k, taken->items, taken->size, out);
    danbi_commit_push(k->out);
    return DANBI_OK;
}

static inline danbi_status filter_picture(const kernel *k, size_rule *size_of, picture_work *work)
{
    picture taken;
    danbi_status status = take_picture(k, &taken);
    if (taken.items) {
        const picture_size size = size_of(k, taken.size);
        status = picture_items(taken.size) == 0 && picture_items(size) > 0
                     ? danbi_fail(k, "a picture has no pixels")
                     : push_filtered(k, &taken, size, work);
    }
    release_picture(k, &taken);
    return status;
}
