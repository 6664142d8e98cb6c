// image.test_card: a frame follows from its number alone, so any worker can paint any frame.
#include "image_test_card.gen.h"

#include <string.h>

typedef image_test_card_out_item item;

enum { CHANNELS = image_test_card_channels, COLOURS = CHANNELS < 3 ? 1 : 3 };

static uint32_t grain(uint32_t seed)
{
    seed *= 0x9e3779b1;
    return (seed ^ seed >> 15) * 0x85ebca6b >> 26;
}

// Squares drift across a grainy ground, each colour at its own pace.
static void paint(item *restrict out, io_shape shape, uint32_t number)
{
    for (uint32_t y = 0; y < shape.height; ++y, out += (size_t)shape.width * CHANNELS) {
        const uint32_t row_seed = (number * shape.height + y) * shape.width;
        for (size_t x = 0; x < shape.width; ++x) {
            const uint32_t ground = 32 + grain(row_seed + (uint32_t)x);
            for (uint32_t c = 0; c < CHANNELS; ++c) {
                const uint32_t square = (((uint32_t)x + number * (c + 1) / 64) ^ (y + 24 * c)) & 64;
                const int32_t level = c < COLOURS ? ground + 2 * square : 255;
                out[x * CHANNELS + c] = sizeof(item) == 1 ? (item)level : (item)((float)level / 255);
            }
        }
    }
}

#if image_test_card_has_in
static danbi_status pass_on(const image_test_card_kernel *k, size_t items)
{
    const item *in = danbi_reserve_pop(k->in, items);
    item *out = in ? danbi_reserve_push(k->out, items) : NULL;
    if (!out)
        return DANBI_DONE;
    memcpy(out, in, items * sizeof *out);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
#endif

danbi_status image_test_card_fire(const image_test_card_kernel *k)
{
    const io_shape *given = danbi_reserve_pop(k->shape, 1);
    const uint64_t *next = given ? danbi_reserve_pop(k->number, 1) : NULL;
    if (!next)
        return DANBI_DONE;
    const io_shape shape = *given;
    const uint32_t number = *next;
    danbi_commit_pop(k->shape);
    danbi_commit_pop(k->number);

    const bool paints = k->params.unless[0] == '\0';
    const size_t items = (size_t)shape.width * shape.height * CHANNELS;
#if image_test_card_has_in
    if (!paints)
        return pass_on(k, items);
#endif
    item *out = paints ? danbi_reserve_push(k->out, items) : NULL;
    if (!out)
        return DANBI_DONE;
    paint(out, shape, number);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
