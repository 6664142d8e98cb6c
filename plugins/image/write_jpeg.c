// image.write_jpeg: encodes each image in memory, so that libjpeg never has to wait.
#include "image_write_jpeg.gen.h"

typedef image_write_jpeg_kernel kernel;
typedef image_write_jpeg_in_item item;
#define IMAGE_HAS_IN_SHAPE image_write_jpeg_has_in_shape

#include "picture_input.h"

#include "../io/picture_files.h"
#include "../io/state.h"
#include "jpeg_errors.h"
#include "opaque_output.h"

typedef struct writer {
    io_picture_files files;
    struct jpeg_destination_mgr destination;
    io_bytes encoded;
    bool has_warned;
} writer;

static danbi_status open_writer(const kernel *k, writer *self)
{
    self->files.output.stream.fd = -1;
    const bool is_picture = check_channels(k) == DANBI_OK && check_stated_size(k) == DANBI_OK;
    return is_picture ? io_open_picture_file(k, &self->files) : DANBI_FAILED;
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    free(self->encoded.data);
    return io_close_output(k, &self->files.output);
}

IO_DEFINE_HOOKS(image_write_jpeg, writer, open_writer, close_writer)
IO_DEFINE_DISCARDING_FORM(image_write_jpeg)

// The size counts the room that libjpeg has been given, until it tells how much it has left.
static void give_room(j_compress_ptr codec)
{
    io_bytes *encoded = codec->client_data;
    if (!io_make_room(encoded, items_per_call(1)))
        ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
    codec->dest->next_output_byte = (JOCTET *)encoded->data + encoded->size;
    codec->dest->free_in_buffer = items_per_call(1);
    encoded->size += items_per_call(1);
}

static boolean give_more_room(j_compress_ptr codec)
{
    give_room(codec);
    return TRUE;
}

static void take_room_back(j_compress_ptr codec)
{
    ((io_bytes *)codec->client_data)->size -= codec->dest->free_in_buffer;
}

IMAGE_INLINE void make_row(uint8_t *restrict row, const item *restrict in, size_t width, size_t channels)
{
    const size_t colours = channels < 3 ? 1 : 3;
    for (size_t x = 0; x < width; ++x)
        for (size_t c = 0; c < colours; ++c)
            row[x * colours + c] = nearest_level(in[x * channels + c] * (255.0f / WHITE_OF(item)), 255);
}

static bool encode(const kernel *k, j_compress_ptr codec, jpeg_fault *fault, const picture *taken)
{
    writer *self = k->state;
    const picture_size size = taken->size;
    if (setjmp(fault->escape))
        return false;
    jpeg_create_compress(codec);
    self->encoded.size = 0;
    self->destination = (struct jpeg_destination_mgr){.init_destination = give_room,
                                                      .empty_output_buffer = give_more_room,
                                                      .term_destination = take_room_back};
    codec->dest = &self->destination;
    codec->client_data = &self->encoded;
    codec->image_width = smaller(size.width, UINT_MAX);
    codec->image_height = smaller(size.height, UINT_MAX);
    codec->input_components = size.channels < 3 ? 1 : 3;
    codec->in_color_space = size.channels < 3 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, (int)k->params.quality, TRUE);
    codec->comp_info->h_samp_factor = size.channels < 3 || strcmp(k->params.chroma, "444") == 0 ? 1 : 2;
    codec->comp_info->v_samp_factor = size.channels < 3 || strcmp(k->params.chroma, "420") != 0 ? 1 : 2;
    if (k->params.progressive)
        jpeg_simple_progression(codec);
    jpeg_start_compress(codec, TRUE);
    JSAMPROW row = danbi_scratch(k, 3 * size.width, NULL);
    for (size_t y = 0; y < size.height; ++y) {
        WITH_PIXEL_SIZE(size.channels, make_row, row, taken->items + y * size.width * size.channels,
                        size.width);
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

static danbi_status write_image(const kernel *k, writer *self, const picture *taken)
{
    io_output *output = &self->files.output;
    jpeg_fault fault;
    struct jpeg_compress_struct codec = {.err = catch_jpeg_faults(&fault)};
    const bool is_encoded = encode(k, &codec, &fault, taken);
    jpeg_destroy_compress(&codec);
    if (!is_encoded)
        return danbi_fail(k, "cannot write %s, of %zu by %zu pixels: %s", output->stream.name,
                          taken->size.width, taken->size.height, fault.text);
    const danbi_status status = io_start_picture(
        k, &self->files, io_has_ending(k->params.path, ".jpg") || io_has_ending(k->params.path, ".jpeg"));
    if (status != DANBI_OK)
        return status;
    warn_of_lost_alpha(k, taken, output, &self->has_warned);
    return io_write_all(k, output, self->encoded.data, self->encoded.size);
}

danbi_status image_write_jpeg_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self && !IMAGE_HAS_IN_SHAPE)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    picture taken;
    danbi_status status = take_picture(k, &taken);
    if (self && taken.items)
        status = write_image(k, self, &taken);
    else if (self && status == DANBI_DONE)
        io_warn_if_no_picture(k, &self->files.output);
    release_picture(k, &taken);
    return status;
}
