// math.map: the expression is a macro of the generated header, so it is inlined and vectorised.
#include "math_map.gen.h"

#include "../common/channels.h"
#include "expression.h"

typedef math_map_in_item item;
typedef math_map_out_item result;

FOR_ANY_CHANNELS result value_at(const math_map_kernel *k, const item *w, size_t firing, size_t channel_count)
{
    COEFFICIENTS(k);
    PLACE(k, k->first + firing, channel_count);
    VARIABLE item x = *w;
    return RESULT(math_map_expression);
}

FOR_ANY_CHANNELS void map_items(const math_map_kernel *k, size_t n, size_t channels)
{
    for (size_t firing = 0; firing < n; ++firing)
        k->out[firing] = value_at(k, k->in + firing, firing, channels);
}

// A window holds items of one channel, so each channel is first copied out of the frames.
static void map_each_channel(const math_map_kernel *k, size_t n, size_t channels)
{
    const size_t ahead = k->params.window - 1;
    item *items = danbi_scratch(k, (n / channels + 1 + ahead) * sizeof *items, NULL);
    for (size_t first = 0; first < channels && first < n; ++first) {
        const size_t count = (n - first + channels - 1) / channels;
        for (size_t j = 0; j < count + ahead; ++j)
            items[j] = k->in[first + j * channels];
        for (size_t j = 0; j < count; ++j)
            k->out[first + j * channels] = value_at(k, items + j, first + j * channels, channels);
    }
}

danbi_status math_map_fire(const math_map_kernel *k, size_t n)
{
    const size_t channels = k->params.channels;
    if (channels > 1 && k->params.window > 1)
        map_each_channel(k, n, channels);
    else
        WITH_CHANNELS(channels, map_items, k, n);
    return DANBI_OK;
}
