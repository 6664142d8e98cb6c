// math.map: the expression is a macro of the generated header, so it is inlined and vectorised.
#include "math_map.gen.h"

#include "../common/channels.h"
#include "expression.h"

#include <danbi/record_expression.h>

typedef math_map_in_item item;
typedef math_map_out_item result;

FOR_ANY_CHANNELS danbi_status map_item(const math_map_kernel *k, const item *w, size_t firing,
                                       size_t channel_count)
{
    COEFFICIENTS(k);
    PLACE(k, k->first + firing, channel_count);
#if defined(math_map_expression_sets)
    DANBI_BUILD(&k->out[firing], math_map_expression_sets, w[0]);
#elif defined(math_map_to_fields)
    DANBI_COPY(&k->out[firing], math_map_expression_of(w[0]));
#else
    k->out[firing] = RESULT(math_map_expression_of(w[0]));
#endif
    return DANBI_OK;
}

FOR_ANY_CHANNELS danbi_status map_items(const math_map_kernel *k, size_t n, size_t channels)
{
    for (size_t firing = 0; firing < n; ++firing)
        if (map_item(k, k->in + firing, firing, channels) != DANBI_OK)
            return DANBI_FAILED;
    return DANBI_OK;
}

// A window holds items of one channel, so each channel is first copied out of the frames.
static danbi_status map_each_channel(const math_map_kernel *k, size_t n, size_t channels)
{
    const size_t ahead = k->params.window - 1;
    item *items = danbi_scratch(k, (n / channels + 1 + ahead) * sizeof *items, NULL);
    for (size_t first = 0; first < channels && first < n; ++first) {
        const size_t count = (n - first + channels - 1) / channels;
        for (size_t j = 0; j < count + ahead; ++j)
            items[j] = k->in[first + j * channels];
        for (size_t j = 0; j < count; ++j)
            if (map_item(k, items + j, first + j * channels, channels) != DANBI_OK)
                return DANBI_FAILED;
    }
    return DANBI_OK;
}

danbi_status math_map_fire(const math_map_kernel *k, size_t n)
{
    const size_t channels = k->params.channels;
    // A compiled loop knows the peek, so it leaves the copying out and keeps the items in registers.
    return channels > 1 && k->rates.in.peek > 1 ? map_each_channel(k, n, channels)
                                                : WITH_CHANNELS(channels, map_items, k, n);
}
