// image.transpose: works in bands of rows, so that both frames are walked a cache line at a time.
#include "image_transpose.gen.h"

#include "../common/pictures.h"
#include "../common/streams.h"

typedef image_transpose_kernel kernel;
typedef image_transpose_in_item item;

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
static void transpose(const item *in, item *out, picture_size size)
{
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

danbi_status image_transpose_init(kernel *k)
{
    return image_transpose_has_in_shape || k->params.width > 0 || k->params.height > 0
               ? DANBI_OK
               : danbi_fail(k, PICTURE_HAS_NO_SIZE, "in_shape");
}

static bool push_shape(const kernel *k, picture_size size)
{
#if image_transpose_has_out_shape
    const io_shape turned = {size.height, size.width};
    return PUSH_ALL(k->out_shape, &turned, 1);
#else
    (void)k;
    (void)size;
    return true;
#endif
}

#if !image_transpose_has_in_shape
// With one side unknown, the whole stream is one picture. The first firing keeps its turn until it has it
// all.
static danbi_status transpose_stream(const kernel *k, picture_size size)
{
    size_t count = 0, capacity = 0, got;
    danbi_keep_ticket(k->in);
    for (const item *in; (in = danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)), &got));) {
        if ((count + got) / size.channels > picture_most_pixels)
            return danbi_fail(k, PICTURE_HAS_NO_END);
        capacity = count + got > capacity ? 2 * (count + got) : capacity;
        memcpy((item *)danbi_scratch(k, capacity * sizeof(item), NULL) + count, in, got * sizeof(item));
        count += got;
        danbi_commit_pop(k->in);
    }
    const size_t rest = picture_complete(&size, count);
    if (rest > 0)
        danbi_warn(k, "the last %zu items fill no row or column, and are left out", rest);
    if (count == rest)
        return DANBI_DONE;
    item *in = danbi_scratch(k, 2 * count * sizeof(item), NULL), *out = in + count;
    transpose(in, out, size);
    danbi_keep_ticket(k->out);
    (void)(push_shape(k, size) && PUSH_ALL(k->out, out, count - rest));
    return DANBI_DONE;
}
#endif

danbi_status image_transpose_fire(const kernel *k)
{
    picture_size size = {k->params.width, k->params.height, k->params.channels};
#if image_transpose_has_in_shape
    const io_shape *given = danbi_reserve_pop(k->in_shape, 1);
    if (!given)
        return DANBI_DONE;
    size = (picture_size){given->width, given->height, size.channels};
    danbi_commit_pop(k->in_shape);
#else
    if (picture_items(size) == 0)
        return transpose_stream(k, size);
#endif
    const item *in = danbi_reserve_pop(k->in, picture_items(size));
    item *out = in && push_shape(k, size) ? danbi_reserve_push(k->out, picture_items(size)) : NULL;
    if (!out)
        return DANBI_DONE;
    transpose(in, out, size);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
