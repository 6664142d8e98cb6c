// image.transpose: works in bands of rows, so that both frames are walked a cache line at a time.
#include "image_transpose.gen.h"

typedef struct {
    image_transpose_in_item channels[image_transpose_channels];
} pixel;

enum { BAND = 16 };

static void transpose(const pixel *restrict in, pixel *restrict out, size_t width, size_t height)
{
    size_t top = 0;
    for (; top + BAND <= height; top += BAND)
        for (size_t x = 0; x < width; ++x)
            for (size_t y = top; y < top + BAND; ++y)
                out[x * height + y] = in[y * width + x];
    for (size_t x = 0; x < width; ++x)
        for (size_t y = top; y < height; ++y)
            out[x * height + y] = in[y * width + x];
}

danbi_status image_transpose_fire(const image_transpose_kernel *k)
{
    const io_shape *given = danbi_reserve_pop(k->in_shape, 1);
    io_shape *turned = given ? danbi_reserve_push(k->out_shape, 1) : NULL;
    if (!turned)
        return DANBI_DONE;
    const size_t width = turned->height = given->width;
    const size_t height = turned->width = given->height;
    danbi_commit_pop(k->in_shape);

    const void *in = danbi_reserve_pop(k->in, width * height * image_transpose_channels);
    void *out = in ? danbi_reserve_push(k->out, width * height * image_transpose_channels) : NULL;
    if (!out)
        return DANBI_DONE;
    transpose(in, out, width, height);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out_shape);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
