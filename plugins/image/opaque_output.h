// What the writers of formats with no alpha share. The kernel's file first includes picture_input.h.
#pragma once

#include "../io/output.h"
#include "samples.h"

static inline danbi_status check_channels(const kernel *k)
{
    if (k->params.channels <= 4)
        return DANBI_OK;
    return danbi_fail(k,
                      "a pixel has at most 4 channels, not %zu; flow.pick chooses some, and "
                      "image.colour_map makes a picture of a table",
                      (size_t)k->params.channels);
}

static inline void warn_of_lost_alpha(const kernel *k, const picture *taken, const io_output *output,
                                      bool *has_warned)
{
    const size_t channels = taken->size.channels, items = picture_items(taken->size);
    for (size_t i = channels - 1; has_alpha(channels) && !*has_warned && i < items; i += channels) {
        *has_warned = taken->items[i] < WHITE_OF(item);
        if (*has_warned)
            danbi_warn(k, "%s holds no alpha, so transparent pixels become opaque", output->stream.name);
    }
}
