// Turns the planes of a Y4M frame into pixels, and back. The kernel's file first names `kernel` and `item`.
#pragma once

#include "y4m.h"

// Tells what the stream's pixels are, by their channels and the kernel's parameter `space`.
static inline colour_coding pixel_coding(const kernel *k, size_t channels)
{
    const bool is_ycbcr = strcmp(k->params.space, "ycbcr") == 0;
    return (colour_coding){channels < 3 ? GREY : is_ycbcr ? YCBCR : RGB, BITS_OF(item), is_ycbcr};
}

// Samples of more than 8 bits take two bytes, the low one first.
static inline void load_samples(float *restrict row, const uint8_t *restrict bytes, size_t count, int bits)
{
    if (bits > 8)
        for (size_t i = 0; i < count; ++i)
            row[i] = (float)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    else
        for (size_t i = 0; i < count; ++i)
            row[i] = bytes[i];
}

static inline void store_samples(uint8_t *restrict bytes, const float *restrict row, size_t count, int bits)
{
    if (bits > 8) {
        for (size_t i = 0; i < count; ++i) {
            const int32_t level = nearest_level(row[i], (1 << bits) - 1);
            bytes[2 * i] = level;
            bytes[2 * i + 1] = level >> 8;
        }
    } else {
        for (size_t i = 0; i < count; ++i)
            bytes[i] = nearest_level(row[i], 255);
    }
}

IMAGE_INLINE void repeat_samples(float *restrict row, const float *restrict samples, size_t count,
                                 size_t times)
{
    for (size_t i = 0; i < count; ++i)
        for (size_t j = 0; j < times; ++j)
            row[i * times + j] = samples[i];
}

IMAGE_INLINE void mix_pixels(item *restrict out, const float *restrict rows, size_t room, size_t width,
                             colour_matrix matrix, size_t channels)
{
    for (size_t x = 0; x < width; ++x)
        for (size_t c = 0; c < channels; ++c)
            out[x * channels + c] =
                TO_SAMPLE(item, mixed(matrix.rows[c], rows[x], rows[room + x], rows[2 * room + x]));
}

// Each sample of colour is repeated for the pixels that it serves, so writing them again gives it back.
static inline void planes_to_pixels(const kernel *k, item *out, size_t channels, colour_matrix matrix,
                                    const uint8_t *frame, const y4m_format *format)
{
    const size_t width = format->width, room = width + 4, chroma_width = y4m_chroma_width(format);
    const size_t planes = channels == 1 || format->coding.space == GREY ? 1 : 3;
    float *rows = danbi_scratch(k, 4 * room * sizeof *rows, NULL), *samples = rows + 3 * room;
    for (size_t y = 0; y < format->height; ++y, out += width * channels) {
        load_samples(rows, frame + y4m_row_place(format, 0, y), width, format->coding.bits);
        for (size_t plane = 1; plane < planes && y % (1U << format->y_shift) == 0; ++plane) {
            float *row = rows + plane * room;
            load_samples(format->x_shift > 0 ? samples : row,
                         frame + y4m_row_place(format, plane, y >> format->y_shift), chroma_width,
                         format->coding.bits);
            if (format->x_shift == 1)
                repeat_samples(row, samples, chroma_width, 2);
            else if (format->x_shift == 2)
                repeat_samples(row, samples, chroma_width, 4);
        }
        if (channels == 1)
            mix_pixels(out, rows, 0, width, matrix, 1);
        else
            mix_pixels(out, rows, room, width, matrix, 3);
    }
}

IMAGE_INLINE void mix_row(float *restrict row, const item *restrict in, size_t width, colour_matrix matrix,
                          size_t plane, size_t channels)
{
    for (size_t x = 0; x < width; ++x) {
        const item *pixel = in + x * channels;
        row[x] = channels < 3 ? matrix.rows[plane][0] * pixel[0] + matrix.rows[plane][3]
                              : mixed(matrix.rows[plane], pixel[0], pixel[1], pixel[2]);
    }
}

// Each sample of colour is the mean of two columns of two rows. Where it serves fewer, one counts twice.
static inline void average_colour(float *restrict samples, float *restrict upper, const float *restrict lower,
                                  const y4m_format *format)
{
    const size_t width = format->width, count = y4m_chroma_width(format);
    for (size_t x = 0; lower && x < width; ++x)
        upper[x] = (upper[x] + lower[x]) / 2;
    upper[width] = upper[width - 1];
    if (format->x_shift == 0)
        memcpy(samples, upper, width * sizeof *samples);
    else
        for (size_t x = 0; x < count; ++x)
            samples[x] = (upper[2 * x] + upper[2 * x + 1]) / 2;
}

static inline void pixels_to_planes(const kernel *k, uint8_t *frame, const y4m_format *format,
                                    colour_matrix matrix, const item *in, size_t channels)
{
    const size_t width = format->width, room = width + 1, length = width * channels;
    const size_t planes = format->coding.space == GREY ? 1 : 3;
    float *upper = danbi_scratch(k, 3 * room * sizeof *upper, NULL), *lower = upper + room,
          *samples = lower + room;
    for (size_t y = 0; y < format->height; ++y, in += length) {
        const bool has_lower = format->y_shift > 0 && y + 1 < format->height;
        for (size_t plane = 0; plane < (y % (1U << format->y_shift) == 0 ? planes : 1); ++plane) {
            for (size_t i = 0; i < (plane > 0 && has_lower ? 2 : 1); ++i)
                WITH_PIXEL_SIZE(channels, mix_row, upper + i * room, in + i * length, width, matrix, plane);
            if (plane > 0)
                average_colour(samples, upper, has_lower ? lower : NULL, format);
            store_samples(frame + y4m_row_place(format, plane, plane > 0 ? y >> format->y_shift : y),
                          plane > 0 ? samples : upper, plane > 0 ? y4m_chroma_width(format) : width,
                          format->coding.bits);
        }
    }
}
