// Decodes one JPEG image that is in memory, into grey or RGB pixels as they are stored.
#pragma once

#include "../common/pictures.h"
#include "jpeg_errors.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct jpeg_image {
    picture_size size;
    uint8_t *pixels;
    unsigned orientation; // This is EXIF's number, from 1 to 8.
    size_t attachments;   // So many images after it are its previews or its maps of depth and gain.
} jpeg_image;

static inline uint32_t tiff_number(const uint8_t *tiff, size_t place, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; ++i)
        number = number << 8 | tiff[place + (tiff[0] == 'I' ? size - 1 - i : i)];
    return number;
}

// Gives a tag's number, or 0. A TIFF file's first directory has entries of a tag, a type, a count and a
// value.
static inline uint32_t tiff_value(const uint8_t *tiff, size_t size, uint32_t tag)
{
    enum { ENTRY = 12, LONG = 4 };
    size_t place = size >= 8 ? tiff_number(tiff, 4, 4) : size;
    size_t left = place + 2 <= size ? tiff_number(tiff, place, 2) : 0;
    for (place += 2; left > 0 && place + ENTRY <= size; --left, place += ENTRY)
        if (tiff_number(tiff, place, 2) == tag)
            return tiff_number(tiff, place + 8, tiff_number(tiff, place + 2, 2) == LONG ? 4 : 2);
    return 0;
}

// The markers of EXIF and of the Multi-Picture Format each hold a TIFF file.
static inline void read_jpeg_markers(jpeg_saved_marker_ptr marker, jpeg_image *image)
{
    enum { ORIENTATION = 0x112, NUMBER_OF_IMAGES = 0xb001 };
    for (image->orientation = 1; marker; marker = marker->next) {
        if (marker->data_length < 6)
            continue;
        if (image->orientation == 1 && memcmp(marker->data, "Exif", 5) == 0) {
            const uint32_t value = tiff_value(marker->data + 6, marker->data_length - 6, ORIENTATION);
            image->orientation = value >= 1 && value <= 8 ? value : 1;
        } else if (memcmp(marker->data, "MPF", 4) == 0) {
            const uint32_t images = tiff_value(marker->data + 4, marker->data_length - 4, NUMBER_OF_IMAGES);
            image->attachments = images > 0 ? images - 1 : 0;
        }
    }
}

// Adobe's programs store how much light each ink lets through, and others how much it takes.
static inline void inks_to_rgb(jpeg_image *image, bool is_adobes)
{
    const unsigned flip = is_adobes ? 0 : 255;
    for (size_t i = 0; i < image->size.width * image->size.height; ++i) {
        const unsigned black = image->pixels[4 * i + 3] ^ flip;
        for (size_t c = 0; c < 3; ++c)
            image->pixels[3 * i + c] = ((image->pixels[4 * i + c] ^ flip) * black + 127) / 255;
    }
    image->size.channels = 3;
}

static inline bool run_jpeg_decoder(j_decompress_ptr codec, jpeg_fault *fault, const void *bytes, size_t size,
                                    jpeg_image *image)
{
    if (setjmp(fault->escape))
        return false;
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, bytes, size);
    jpeg_save_markers(codec, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(codec, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(codec, TRUE);
    read_jpeg_markers(codec->marker_list, image);
    image->size = (picture_size){codec->image_width, codec->image_height, codec->num_components};
    if (codec->jpeg_color_space == JCS_UNKNOWN)
        ERREXIT(codec, JERR_CONVERSION_NOTIMPL);
    if (image->size.width * image->size.height > picture_most_pixels) {
        snprintf(fault->text, sizeof fault->text, "it has more than 268 million pixels");
        return false;
    }
    image->pixels = malloc(picture_items(image->size));
    if (!image->pixels)
        ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
    jpeg_start_decompress(codec);
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = image->pixels + codec->output_scanline * image->size.width * image->size.channels;
        jpeg_read_scanlines(codec, &row, 1);
    }
    if (image->size.channels == 4)
        inks_to_rgb(image, codec->saw_Adobe_marker);
    jpeg_finish_decompress(codec);
    return true;
}

// If this succeeds and `fault` has a text all the same, the image is damaged. The caller frees the pixels.
static inline bool decode_jpeg(const void *bytes, size_t size, jpeg_image *image, jpeg_fault *fault)
{
    *image = (jpeg_image){0};
    struct jpeg_decompress_struct codec = {.err = catch_jpeg_faults(fault)};
    const bool is_decoded = run_jpeg_decoder(&codec, fault, bytes, size, image);
    jpeg_destroy_decompress(&codec);
    return is_decoded;
}
