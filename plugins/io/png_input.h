// Decodes a PNG file, and pushes its shape and its pixels. The kernel's file first names `kernel` and `item`,
// and defines IO_HAS_SHAPE as whether its port `shape` is connected.
#pragma once

#include "../common/number.h"
#include "../common/pictures.h"
#include "png_errors.h"
#include "raw_input.h"

// Pixels are RGBA with 16 bits each, high byte first, whatever the file holds.
typedef struct io_image {
    io_bytes file;
    size_t read;
    picture_size shape; // with the channels of the file
    uint8_t *pixels;
} io_image;

static inline void io_free_image(io_image *image)
{
    free(image->file.data);
    free(image->pixels);
    *image = (io_image){0};
}

static inline bool io_has_png_signature(const io_bytes *file)
{
    return file->size >= 8 && png_sig_cmp((png_const_bytep)file->data, 0, 8) == 0;
}

static inline void io_give_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    io_image *image = png_get_io_ptr(png);
    if (size > image->file.size - image->read)
        png_error(png, "the file is truncated");
    memcpy(bytes, image->file.data + image->read, size);
    image->read += size;
}

static inline bool io_run_png_reader(png_structp png, png_infop info, io_image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, image, io_give_png_bytes);
    png_set_user_limits(png, picture_most_pixels, picture_most_pixels);
    png_read_info(png, info);
    const int colour = png_get_color_type(png, info);
    const bool has_alpha = (colour & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    image->shape = (picture_size){png_get_image_width(png, info), png_get_image_height(png, info),
                                  (colour & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha};
    const size_t row_size = image->shape.width * 8;
    if (image->shape.width * image->shape.height > picture_most_pixels)
        png_error(png, "it has more than 268 million pixels");
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image->pixels = calloc(image->shape.height, row_size);
    if (!image->pixels)
        png_error(png, "out of memory");
    for (int pass = 0; pass < passes; ++pass)
        for (size_t row = 0; row < image->shape.height; ++row)
            png_read_row(png, image->pixels + row * row_size, NULL);
    png_read_end(png, NULL);
    return true;
}

// Reads chunks up to the last one of this image, and no further, since the next image may be slow to come.
// libpng reports whatever is wrong with them.
static inline danbi_status io_read_png_chunks(const kernel *k, io_stream *stream, io_bytes *file)
{
    enum { length_and_type = 8, checksum = 4 };
    for (size_t end = 8;;) {
        danbi_status status = io_read_up_to(k, stream, file, end + length_and_type);
        if (status != DANBI_OK || file->size < end + length_and_type)
            return status;
        const png_uint_32 length = png_get_uint_32((png_const_bytep)file->data + end);
        const bool is_last = memcmp(file->data + end + 4, "IEND", 4) == 0;
        end += length_and_type + (size_t)length + checksum;
        status = io_read_up_to(k, stream, file, end);
        if (status != DANBI_OK || is_last)
            return status;
    }
}

// Decodes the stream's next image, whose first bytes `image` may hold. No PNG file is as short as the bytes
// that tell its format.
static inline danbi_status io_decode_png(const kernel *k, io_stream *stream, io_image *image)
{
    danbi_status status = io_read_up_to(k, stream, &image->file, DANBI_SIGNATURE_SIZE);
    if (status == DANBI_OK && !io_has_png_signature(&image->file)) {
        const char *format = danbi_known_format(image->file.data, image->file.size);
        return danbi_fail(k, "%s is no PNG file%s%s", stream->name, *format ? ": it is " : "", format);
    }
    if (status == DANBI_OK)
        status = io_read_png_chunks(k, stream, &image->file);
    if (status != DANBI_OK)
        return status;
    io_png_fault fault = {"out of memory"};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &fault, io_on_png_error, io_on_png_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool is_decoded = info && io_run_png_reader(png, info, image);
    png_destroy_read_struct(&png, &info, NULL);
    return is_decoded ? DANBI_OK : danbi_fail(k, "cannot read %s: %s", stream->name, fault.text);
}

// Frees the image, and decodes the next one of its stream. DANBI_DONE if there is none. Other bytes after an
// image, such as padding, are common and harmless, but those may also be an image whose start is damaged.
static inline danbi_status io_decode_next_png(const kernel *k, io_stream *stream, io_image *image)
{
    io_free_image(image);
    io_bytes *file = &image->file;
    danbi_status status = io_read_up_to(k, stream, file, 8);
    if (status != DANBI_OK || file->size == 0)
        return status == DANBI_OK ? DANBI_DONE : status;
    if (io_has_png_signature(file))
        return io_decode_png(k, stream, image);
    status = io_read_up_to(k, stream, file, DANBI_SIGNATURE_SIZE);
    const char *format = danbi_known_format(file->data, file->size);
    if (*format)
        return danbi_fail(k, "%s goes on with %s", stream->name, format);
    bool has_lost_image = png_sig_cmp((png_const_bytep)file->data, 0, smaller(file->size, 8)) == 0;
    for (size_t kept = 0; status == DANBI_OK && !has_lost_image && file->size > kept;) {
        for (size_t i = 0; i + 8 <= file->size; ++i)
            has_lost_image = has_lost_image || memcmp(file->data + i, "\0\0\0\rIHDR", 8) == 0;
        kept = smaller(file->size, 7);
        io_drop_front(file, file->size - kept);
        status = has_lost_image ? DANBI_OK : io_read_up_to(k, stream, file, items_per_call(1));
    }
    if (has_lost_image)
        return danbi_fail(k, "cannot read %s: an image after the first is damaged or truncated",
                          stream->name);
    return status == DANBI_OK ? DANBI_DONE : status;
}

// The mean of the file's pixels that pixel (x, y) of an image of this shape covers, from 0 to 65535.
static inline void io_sample_image(const io_image *image, picture_size shape, size_t x, size_t y,
                                   double rgba[4])
{
    const size_t width = image->shape.width, height = image->shape.height;
    size_t left = x, top = y, right = x + 1, bottom = y + 1;
    if (shape.width != width || shape.height != height) {
        left = x * width / shape.width;
        top = y * height / shape.height;
        right = right * width / shape.width;
        bottom = bottom * height / shape.height;
        right += right == left;
        bottom += bottom == top;
    }
    uint64_t sums[4] = {0};
    for (size_t row = top; row < bottom; ++row)
        for (const uint8_t *pixel = image->pixels + (row * width + left) * 8;
             pixel < image->pixels + (row * width + right) * 8; pixel += 8)
            for (size_t i = 0; i < 4; ++i)
                sums[i] += pixel[2 * i] << 8 | pixel[2 * i + 1];
    for (size_t i = 0; i < 4; ++i)
        rgba[i] = (double)sums[i] / (double)((right - left) * (bottom - top));
}

static inline void io_make_row(item *row, const io_image *image, picture_size shape, size_t y)
{
    const double unit = !IS_INTEGER(item) ? 65535 : sizeof(item) == 1 ? 257 : 1;
    for (size_t x = 0; x < shape.width; ++x) {
        double values[4];
        io_sample_image(image, shape, x, y, values);
        if (shape.channels < 3) { // grey, by the weights of ITU-R BT.601
            values[0] = (299 * values[0] + 587 * values[1] + 114 * values[2]) / 1000;
            values[1] = values[3];
        }
        for (size_t i = 0; i < shape.channels; ++i)
            *row++ = NEAREST(item, values[i] / unit);
    }
}

static inline picture_size io_scaled_shape(const kernel *k, const io_image *image, size_t channels)
{
    return (picture_size){k->params.width > 0 ? (size_t)k->params.width : image->shape.width,
                          k->params.height > 0 ? (size_t)k->params.height : image->shape.height, channels};
}

static inline bool io_push_pixels(const kernel *k, picture_size shape, const item *items)
{
#if IO_HAS_SHAPE
    const io_shape announced = {shape.width, shape.height};
    const bool is_read = PUSH_ALL(k->shape, &announced, 1);
    if (!is_read)
        return false;
#endif
    return PUSH_ALL(k->out, items, picture_items(shape));
}

// In a parallel kernel, the scaling is done before any turn is taken.
static inline danbi_status io_push_image(const kernel *k, const io_image *image, size_t channels)
{
    const picture_size shape = io_scaled_shape(k, image, channels);
    item *items = danbi_scratch(k, picture_items(shape) * sizeof(item), NULL);
    for (size_t y = 0; y < shape.height; ++y)
        io_make_row(items + y * shape.width * channels, image, shape, y);
    danbi_keep_ticket(k->out);
    return io_push_pixels(k, shape, items) ? DANBI_OK : DANBI_DONE;
}
