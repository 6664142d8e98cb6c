// Copies of each item in a row are more frames to flow.repeat, and more channels to flow.duplicate.
#pragma once

#include "../common/channels.h"

#include <stddef.h>
#include <string.h>

FOR_ANY_CHANNELS void repeat_items(void *to, const void *from, size_t count, size_t item_size, size_t times)
{
    for (size_t i = 0; i < count; ++i)
        for (size_t j = 0; j < times; ++j)
            memcpy((char *)to + (i * times + j) * item_size, (const char *)from + i * item_size, item_size);
}
