// The size of a picture, of which one side may be unknown until its stream has ended.
#pragma once

#include <stddef.h>

enum { picture_most_pixels = 1 << 28 };

#define PICTURE_HAS_NO_SIZE "its input states neither a width nor a height; set `width`, or connect `%s`"
#define PICTURE_HAS_NO_END                                                                                   \
    "the picture has grown past 268 million pixels; set `width` and `height` to cut the stream into frames"

typedef struct picture_size {
    size_t width, height; // 0 if unknown
    size_t channels;
} picture_size;

static inline size_t picture_items(picture_size size)
{
    return size.width * size.height * size.channels;
}

// Sets the unknown side to as many whole rows or columns as `items` fill, and gives the items that are left.
static inline size_t picture_complete(picture_size *size, size_t items)
{
    const size_t line = (size->width + size->height) * size->channels;
    *(size->width == 0 ? &size->width : &size->height) = items / line;
    return items % line;
}
