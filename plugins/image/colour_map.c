// image.colour_map: a number chooses one of 256 shades, as in Matplotlib.
#include "image_colour_map.gen.h"

#include "colour_maps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef image_colour_map_kernel kernel;

enum { SHADES = 256, NOT_A_NUMBER = SHADES, CHUNK = 256 };

typedef uint8_t shade[4]; // The fourth byte lets a pixel be copied as one word.

static void mix_shades(const kernel *k)
{
    const colour_map *map = colour_maps;
    while (strcmp(map->name, k->params.map) != 0)
        ++map;
    shade *shades = k->state;
    for (size_t i = 0; i < SHADES; ++i) {
        const size_t place = i * (map->count - 1), stop = place / 255, part = place % 255;
        const uint32_t below = map->stops[stop], above = map->stops[stop + (part > 0)];
        for (int c = 0, shift = 16; c < 3; ++c, shift -= 8)
            shades[i][c] =
                ((below >> shift & 255) * (255 - part) + (above >> shift & 255) * part + 127) / 255;
    }
    memcpy(shades[NOT_A_NUMBER], (shade){255, 0, 255}, sizeof(shade));
}

danbi_status image_colour_map_check_change(const kernel *k)
{
    return k->params.low != k->params.high && isfinite(k->params.high - k->params.low)
               ? DANBI_OK
               : danbi_fail(k, "`low` and `high` must be two different, finite numbers");
}

danbi_status image_colour_map_change(const kernel *k, const kernel *old)
{
    (void)old;
    mix_shades(k);
    return DANBI_OK;
}

danbi_status image_colour_map_init(kernel *k)
{
    const danbi_signal *in = danbi_signal_of(k, in);
    if (in->channels > 1 && in->width > 0 && in->width != in->channels)
        return danbi_fail(k, "a pixel must be one number, not %zu; flow.pick or math.mix makes it one",
                          in->channels);
    if (image_colour_map_check_change(k) != DANBI_OK)
        return DANBI_FAILED;
    k->state = calloc(SHADES + 1, sizeof(shade));
    if (!k->state)
        return danbi_fail(k, "out of memory");
    mix_shades(k);
    return DANBI_OK;
}

danbi_status image_colour_map_fire(const kernel *k, size_t n)
{
    const uint8_t *shades = k->state;
    const double low = k->params.low, step = SHADES / (k->params.high - low);
    // The arithmetic has a loop of its own, which the compiler can vectorise.
    for (size_t start = 0; start < n; start += CHUNK) {
        const size_t count = n - start < CHUNK ? n - start : CHUNK;
        int32_t chosen[CHUNK];
        for (size_t i = 0; i < count; ++i) {
            double place = ((double)k->in[start + i] - low) * step;
            place = place < 0 ? 0 : place;
            place = place > SHADES - 1 ? SHADES - 1 : place;
            chosen[i] = (int32_t)(place < NOT_A_NUMBER ? place : NOT_A_NUMBER);
        }
        uint8_t *out = k->out + 3 * start;
        for (size_t i = 0; i + 1 < count; ++i)
            memcpy(out + 3 * i, shades + chosen[i] * sizeof(shade), sizeof(shade));
        memcpy(out + 3 * (count - 1), shades + chosen[count - 1] * sizeof(shade), 3);
    }
    return DANBI_OK;
}

danbi_status image_colour_map_finish(const kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
