// io.load_png: each firing decodes one file, and the ticket link keeps the images in order.
#include "io_load_png.gen.h"

typedef io_load_png_kernel kernel;
typedef io_load_png_out_item item;
#define IO_HAS_SHAPE io_load_png_has_shape

#include "png_input.h"

#include <limits.h>

// Each piece gives one image, so a second one in the file would be lost.
static danbi_status check_rest(const kernel *k, io_stream *stream)
{
    io_image next = {0};
    const danbi_status status = io_decode_next_png(k, stream, &next);
    io_free_image(&next);
    if (status == DANBI_OK)
        return danbi_fail(k, "%s holds several images; io.read_png reads them all", stream->name);
    return status == DANBI_DONE ? DANBI_OK : status;
}

danbi_status io_load_png_fire(const kernel *k)
{
    size_t size;
    const uint8_t *piece = reserve_piece(k->in_sizes, k->in, &size);
    if (!piece)
        return DANBI_DONE;
    char path[PATH_MAX];
    if (size >= sizeof path || memchr(piece, '\0', size))
        return danbi_fail(k, "a piece of %zu bytes is no path", size);
    memcpy(path, piece, size);
    path[size] = '\0';
    danbi_commit_pop(k->in);

    if (danbi_claim_input(k, path) == DANBI_FAILED)
        return DANBI_FAILED;
    io_stream stream = {0};
    io_image image = {0};
    danbi_status status = io_open_input(k, &stream, path);
    if (status == DANBI_OK)
        status = io_decode_png(k, &stream, &image);
    if (status == DANBI_OK)
        status = check_rest(k, &stream);
    io_close_input(k, &stream);
    if (status == DANBI_OK)
        status = io_push_image(k, &image, k->params.channels);
    io_free_image(&image);
    return status;
}
