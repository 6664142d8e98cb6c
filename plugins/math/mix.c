// math.mix: adds in 64 bits, and rounds once.
#include "math_mix.gen.h"

#include "../common/channels.h"
#include "../common/number.h"

typedef math_mix_out_item item;
typedef __typeof__((item)0 * 1.0) number;

danbi_status math_mix_check_change(const math_mix_kernel *k)
{
    if (k->params.gains_count > 0 && k->params.gains_count != k->rates.in.pop)
        return danbi_fail(k, "there are %zu gains for %zu channels", k->params.gains_count, k->rates.in.pop);
    return DANBI_OK;
}

danbi_status math_mix_init(math_mix_kernel *k)
{
    return math_mix_check_change(k);
}

FOR_ANY_CHANNELS void mix(const math_mix_kernel *k, size_t n, const double *gains, size_t channels)
{
    for (size_t i = 0; i < n; ++i) {
        const item *frame = k->in + i * channels;
        number sum = gains ? frame[0] * gains[0] : frame[0];
        for (size_t channel = 1; channel < channels; ++channel)
            sum += gains ? frame[channel] * gains[channel] : frame[channel];
        k->out[i] = NEAREST(item, gains ? sum : sum / (double)channels);
    }
}

danbi_status math_mix_fire(const math_mix_kernel *k, size_t n)
{
    if (k->params.gains_count > 0)
        WITH_CHANNELS(k->rates.in.pop, mix, k, n, k->params.gains);
    else
        WITH_CHANNELS(k->rates.in.pop, mix, k, n, NULL);
    return DANBI_OK;
}
