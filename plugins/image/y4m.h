// The format YUV4MPEG2: a line of text, and then for each frame a line and its planes.
#pragma once

#include "../common/pictures.h"
#include "colour.h"

#include <stdio.h>
#include <stdlib.h>

#define Y4M_SIGNATURE "YUV4MPEG2 "

enum { Y4M_LONGEST_LINE = 1024 };

typedef struct y4m_ratio {
    size_t over, under; // Either is 0 if the ratio is unknown.
} y4m_ratio;

typedef struct y4m_format {
    size_t width, height;
    y4m_ratio frame_rate, pixel_aspect;
    colour_coding coding;
    int x_shift, y_shift; // A sample of colour serves 2 to these powers of pixels.
} y4m_format;

static inline size_t y4m_chroma_width(const y4m_format *format)
{
    return ((format->width - 1) >> format->x_shift) + 1;
}

static inline size_t y4m_sample_size(const y4m_format *format)
{
    return format->coding.bits > 8 ? 2 : 1;
}

// Gives the place of a plane's row among the bytes of a frame.
static inline size_t y4m_row_place(const y4m_format *format, size_t plane, size_t row)
{
    const size_t chroma_rows = ((format->height - 1) >> format->y_shift) + 1;
    const size_t samples = plane == 0 ? row * format->width
                                      : format->width * format->height +
                                            ((plane - 1) * chroma_rows + row) * y4m_chroma_width(format);
    return samples * y4m_sample_size(format);
}

static inline size_t y4m_frame_size(const y4m_format *format)
{
    return y4m_row_place(format, format->coding.space == GREY ? 1 : 3, 0);
}

// Takes a name such as 420jpeg, 444, 422p10 or mono16. False if it is unknown.
static inline bool y4m_set_layout(y4m_format *format, const char *name)
{
    static const struct {
        const char *name;
        int x_shift, y_shift;
    } layouts[] = {{"420jpeg", 1, 1}, {"420mpeg2", 1, 1}, {"420paldv", 1, 1}, {"420", 1, 1}, {"422", 1, 0},
                   {"440", 0, 1},     {"411", 2, 0},      {"444", 0, 0},      {"mono", 0, 0}};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; ++i) {
        if (strncmp(name, layouts[i].name, strlen(layouts[i].name)) != 0)
            continue;
        const char *depth = name + strlen(layouts[i].name);
        char *end = NULL;
        const long bits = *depth ? strtol(depth + (*depth == 'p'), &end, 10) : 8;
        if ((end && *end) || bits < 8 || bits > 16)
            return false;
        format->coding = (colour_coding){name[0] == 'm' ? GREY : YCBCR, (int)bits, name[0] != 'm'};
        format->x_shift = layouts[i].x_shift;
        format->y_shift = layouts[i].y_shift;
        return true;
    }
    return false;
}

// Reads the digits that `stop` follows, and gives the place of that. NULL if there are none, or too many.
static inline const char *y4m_read_number(const char *text, char stop, size_t *number)
{
    const size_t digits = strspn(text, "0123456789");
    *number = strtoull(text, NULL, 10);
    return digits > 0 && digits <= 10 && text[digits] == stop ? text + digits : NULL;
}

static inline bool y4m_read_ratio(const char *text, y4m_ratio *ratio)
{
    const char *colon = y4m_read_number(text, ':', &ratio->over);
    return colon && y4m_read_number(colon + 1, '\0', &ratio->under);
}

// Cuts up the words that follow the signature. Gives the first that makes no sense, or NULL.
static inline const char *y4m_read_header(char *words, y4m_format *format)
{
    *format = (y4m_format){0};
    y4m_set_layout(format, "420");
    const char *range = NULL;
    for (char *rest, *word = strtok_r(words, " \r\n", &rest); word; word = strtok_r(NULL, " \r\n", &rest)) {
        if ((word[0] == 'W' && !y4m_read_number(word + 1, '\0', &format->width)) ||
            (word[0] == 'H' && !y4m_read_number(word + 1, '\0', &format->height)) ||
            (word[0] == 'F' && !y4m_read_ratio(word + 1, &format->frame_rate)) ||
            (word[0] == 'A' && !y4m_read_ratio(word + 1, &format->pixel_aspect)) ||
            (word[0] == 'C' && !y4m_set_layout(format, word + 1)))
            return word;
        range = strncmp(word, "XCOLORRANGE=", strlen("XCOLORRANGE=")) == 0 ? word : range;
    }
    if (range)
        format->coding.is_limited = strcmp(range, "XCOLORRANGE=FULL") != 0;
    return NULL;
}

// Gives the simplest fraction that is this number, such as 30000/1001, by its continued fraction.
static inline y4m_ratio y4m_ratio_of(double number)
{
    y4m_ratio before = {1, 0}, best = {(size_t)number, 1};
    for (double rest = number; fabs((double)best.over / (double)best.under - number) > 1e-13 * number;) {
        rest = 1 / (rest - floor(rest));
        if (floor(rest) * (double)(best.over + best.under) + (double)(before.over + before.under) > INT32_MAX)
            break;
        const y4m_ratio next = {(size_t)rest * best.over + before.over,
                                (size_t)rest * best.under + before.under};
        before = best;
        best = next;
    }
    return best;
}

static inline size_t y4m_write_header(char line[Y4M_LONGEST_LINE], const y4m_format *format)
{
    const bool is_grey = format->coding.space == GREY;
    const char *layout = is_grey ? "mono" : format->y_shift ? "420" : format->x_shift ? "422" : "444";
    char depth[16] = "";
    if (format->coding.bits > 8)
        snprintf(depth, sizeof depth, "%s%d", is_grey ? "" : "p", format->coding.bits);
    else if (format->y_shift)
        snprintf(depth, sizeof depth, "jpeg"); // This places each sample of colour amid its four pixels.
    return snprintf(line, Y4M_LONGEST_LINE,
                    Y4M_SIGNATURE "W%zu H%zu F%zu:%zu Ip A%zu:%zu C%s%s XCOLORRANGE=%s\n", format->width,
                    format->height, format->frame_rate.over, format->frame_rate.under,
                    format->pixel_aspect.over, format->pixel_aspect.under, layout, depth,
                    format->coding.is_limited ? "LIMITED" : "FULL");
}
