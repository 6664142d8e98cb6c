// image.convert_colour: one matrix does the work, with HSV turned into or made from RGB on either side.
#include "image_convert_colour.gen.h"

#include "colour.h"

typedef image_convert_colour_kernel kernel;
typedef image_convert_colour_in_item item;

enum { CHUNK = 256, WHITE = WHITE_OF(item) };

typedef float planes[3][CHUNK];

static colour_coding coding_of(const kernel *k, const char *name)
{
    const colour_space space = strcmp(name, "grey") == 0 ? GREY : strcmp(name, "ycbcr") == 0 ? YCBCR : RGB;
    return (colour_coding){space, BITS_OF(item), space == YCBCR && strcmp(k->params.range, "limited") == 0};
}

static void hsv_to_rgb(planes values, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        const float sixths = values[0][i] * 6 / WHITE, value = values[2][i];
        const float chroma = value * values[1][i] / WHITE;
        for (int c = 0; c < 3; ++c) {
            // A primary fades between one and two sixths of a turn away from its own hue.
            const float away = sixths - 2.0f * (float)c, distance = fabsf(away - 6 * rintf(away / 6));
            values[c][i] = value - chroma * (distance < 1 ? 0 : distance > 2 ? 1 : distance - 1);
        }
    }
}

static void rgb_to_hsv(planes values, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        const float r = values[0][i], g = values[1][i], b = values[2][i];
        const float value = GREATER(GREATER(r, g), b), chroma = value - LESSER(LESSER(r, g), b);
        const float sixths = chroma == 0  ? 0
                             : value == r ? (g - b) / chroma
                             : value == g ? (b - r) / chroma + 2
                                          : (r - g) / chroma + 4;
        values[0][i] = (sixths < 0 ? sixths + 6 : sixths) * WHITE / 6;
        values[1][i] = value == 0 ? 0 : chroma * WHITE / value;
        values[2][i] = value;
    }
}

IMAGE_INLINE void load_pixels(planes values, const item *restrict in, size_t count, colour_matrix matrix,
                              bool is_hsv, size_t channels)
{
    for (size_t i = 0; i < count; ++i)
        for (size_t c = 0; c < 3; ++c)
            values[c][i] = in[i * channels + (channels < 3 ? 0 : c)];
    if (is_hsv)
        hsv_to_rgb(values, count);
    for (size_t i = 0; i < count; ++i) {
        const float first = values[0][i], second = values[1][i], third = values[2][i];
        for (size_t c = 0; c < 3; ++c)
            values[c][i] = mixed(matrix.rows[c], first, second, third);
    }
}

IMAGE_INLINE void store_pixels(item *restrict out, planes values, size_t count, size_t channels)
{
    for (size_t i = 0; i < count; ++i)
        for (size_t c = 0; c < (channels < 3 ? 1 : 3); ++c)
            out[i * channels + c] = TO_SAMPLE(item, values[c][i]);
}

danbi_status image_convert_colour_init(kernel *k)
{
    if (k->params.channels < 3 && strcmp(k->params.from, "rgb") != 0)
        return danbi_fail(k, "`from` is \"%s\", but the pixels are grey", k->params.from);
    return DANBI_OK;
}

danbi_status image_convert_colour_fire(const kernel *k, size_t n)
{
    const size_t given = k->rates.in.pop, made = k->rates.out.push;
    const colour_matrix matrix = colour_conversion(coding_of(k, given < 3 ? "grey" : k->params.from),
                                                   coding_of(k, k->params.to), k->params.matrix);
    const bool is_from_hsv = strcmp(k->params.from, "hsv") == 0, is_to_hsv = strcmp(k->params.to, "hsv") == 0;
    for (size_t start = 0; start < n; start += CHUNK) {
        const size_t count = n - start < CHUNK ? n - start : CHUNK;
        const item *in = k->in + start * given;
        item *out = k->out + start * made;
        planes values;
        WITH_PIXEL_SIZE(given, load_pixels, values, in, count, matrix, is_from_hsv);
        if (is_to_hsv)
            rgb_to_hsv(values, count);
        WITH_PIXEL_SIZE(made, store_pixels, out, values, count);
        for (size_t i = 1; has_alpha(given) && i <= count; ++i)
            out[i * made - 1] = in[i * given - 1];
    }
    return DANBI_OK;
}
