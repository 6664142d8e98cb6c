// Grey, RGB and YCbCr at any depth and range. Each is an affine map away from luma and the two colour
// differences, so any conversion between them is one matrix.
#pragma once

#include "samples.h"

typedef enum colour_space { GREY, RGB, YCBCR } colour_space;

typedef struct colour_coding {
    colour_space space;
    int bits;        // Floats have 0, and are the levels of 8 bits over 255.
    bool is_limited; // Luma runs from 16 to 235 of 256 levels, and colour from 16 to 240.
} colour_coding;

// The fourth number of each row is added.
typedef struct colour_matrix {
    float rows[3][4];
} colour_matrix;

typedef struct colour_levels {
    double zero[3], span[3];
} colour_levels;

static inline colour_levels levels_of(colour_coding coding)
{
    const double unit = coding.bits > 0 ? ldexp(1, coding.bits - 8) : 1.0 / 255;
    const double white = coding.bits > 0 ? ldexp(1, coding.bits) - 1 : 1;
    const double black = coding.is_limited ? 16 * unit : 0, luma = coding.is_limited ? 219 * unit : white;
    if (coding.space != YCBCR)
        return (colour_levels){{black, black, black}, {luma, luma, luma}};
    const double chroma = coding.is_limited ? 224 * unit : white;
    return (colour_levels){{black, 128 * unit, 128 * unit}, {luma, chroma, chroma}};
}

// `standard` is the number of ITU-R's recommendation: 601, 709 or 2020. Grey is the first of three values.
static inline colour_matrix colour_conversion(colour_coding from, colour_coding to, int64_t standard)
{
    const double r = standard == 601 ? 0.299 : standard == 709 ? 0.2126 : 0.2627;
    const double b = standard == 601 ? 0.114 : standard == 709 ? 0.0722 : 0.0593;
    const double g = 1 - r - b, blue = 2 * (1 - b), red = 2 * (1 - r);
    const double decoding[3][3][3] = {
        [GREY] = {{1}},
        [RGB] = {{r, g, b}, {-r / blue, -g / blue, 0.5}, {0.5, -g / red, -b / red}},
        [YCBCR] = {{1}, {0, 1}, {0, 0, 1}}};
    const double encoding[3][3][3] = {[GREY] = {{1}},
                                      [RGB] = {{1, 0, red}, {1, -blue * b / g, -red * r / g}, {1, blue, 0}},
                                      [YCBCR] = {{1}, {0, 1}, {0, 0, 1}}};
    const colour_levels given = levels_of(from), wanted = levels_of(to);
    colour_matrix matrix;
    for (int i = 0; i < 3; ++i) {
        double offset = wanted.zero[i];
        for (int j = 0; j < 3; ++j) {
            double weight = 0;
            for (int via = 0; via < 3; ++via)
                weight += encoding[to.space][i][via] * decoding[from.space][via][j];
            weight = fabs(weight) < 1e-12 ? 0 : weight * wanted.span[i] / given.span[j];
            matrix.rows[i][j] = (float)weight;
            offset -= weight * given.zero[j];
        }
        matrix.rows[i][3] = (float)offset;
    }
    return matrix;
}

IMAGE_INLINE float mixed(const float row[4], float first, float second, float third)
{
    return row[0] * first + row[1] * second + row[2] * third + row[3];
}
