// image.transpose: works in bands of rows, so that both frames are walked a cache line at a time.
#include "image_transpose.gen.h"

typedef image_transpose_kernel kernel;
typedef image_transpose_in_item item;
#define IMAGE_HAS_IN_SHAPE image_transpose_has_in_shape
#define IMAGE_HAS_OUT_SHAPE image_transpose_has_out_shape

#include "picture_filter.h"

enum { BAND = 16 };

static inline __attribute__((always_inline)) void
transpose_pixels(const item *restrict in, item *restrict out, size_t width, size_t height, size_t channels)
{
    const size_t size = channels * sizeof(item);
    size_t top = 0;
    for (; top + BAND <= height; top += BAND)
        for (size_t x = 0; x < width; ++x)
            for (size_t y = top; y < top + BAND; ++y)
                memcpy(out + (x * height + y) * channels, in + (y * width + x) * channels, size);
    for (size_t x = 0; x < width; ++x)
        for (size_t y = top; y < height; ++y)
            memcpy(out + (x * height + y) * channels, in + (y * width + x) * channels, size);
}

// A pixel whose size the compiler knows is copied without a call.
static void transpose(const kernel *k, const item *in, picture_size size, item *out)
{
    (void)k;
    if (size.channels == 1)
        transpose_pixels(in, out, size.width, size.height, 1);
    else if (size.channels == 2)
        transpose_pixels(in, out, size.width, size.height, 2);
    else if (size.channels == 3)
        transpose_pixels(in, out, size.width, size.height, 3);
    else if (size.channels == 4)
        transpose_pixels(in, out, size.width, size.height, 4);
    else
        transpose_pixels(in, out, size.width, size.height, size.channels);
}

static picture_size turned(const kernel *k, picture_size size)
{
    (void)k;
    return (picture_size){size.height, size.width, size.channels};
}

danbi_status image_transpose_init(kernel *k)
{
    return check_stated_size(k);
}

danbi_status image_transpose_fire(const kernel *k)
{
    return filter_picture(k, turned, transpose);
}
