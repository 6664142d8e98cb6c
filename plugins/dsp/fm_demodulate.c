// dsp.fm_demodulate: the angle from each item to the next.
#include "dsp_fm_demodulate.gen.h"

typedef dsp_fm_demodulate_in_item item;

#include "complex_vector.h"
#include "frequencies.h"

#ifdef dsp_fm_demodulate_is_cf32

DSP_INLINE vector choose(words condition, vector yes, vector no)
{
    return (vector)((condition & (words)yes) | (~condition & (words)no));
}

// atan2, to within 3e-7. Symmetry brings the angle to at most pi / 8, where the Taylor series is short.
DSP_INLINE vector angles(vector y, vector x)
{
    const vector across = (vector)((words)x & INT32_MAX), up = (vector)((words)y & INT32_MAX);
    const words is_steep = up > across;
    const vector less = choose(is_steep, across, up), more = choose(is_steep, up, across);
    const words is_near_diagonal = less > more * (float)(M_SQRT2 - 1);
    const vector ratio =
        choose(is_near_diagonal, less - more, less) / choose(is_near_diagonal, less + more, more);
    const vector t = choose(less + more == 0, broadcast(0), ratio);

    vector series = broadcast(-1.0f / 15);
    DSP_UNROLLED
    for (int power = 13; power > 0; power -= 2)
        series = multiply_add(broadcast((power % 4 == 1 ? 1.0f : -1.0f) / (float)power), series, t * t);
    vector angle = choose(is_near_diagonal, series * t + (float)M_PI_4, series * t);
    angle = choose(is_steep, (float)M_PI_2 - angle, angle);
    angle = choose(x < 0, (float)M_PI - angle, angle);
    return choose(y < 0, -angle, angle);
}

#else

DSP_INLINE vector angles(vector y, vector x)
{
    for (int i = 0; i < LANES; ++i)
        y[i] = atan2(y[i] + 0.0, x[i] + 0.0); // without the sign of a zero
    return y;
}

#endif

// Reads LANES items of each.
DSP_INLINE vector turns(const item *in, const item *next)
{
    const vector a = load(in), b = load(in + VECTOR_ITEMS), c = load(next), d = load(next + VECTOR_ITEMS);
    const vector re = SHUFFLE(a, b, EVENS), im = SHUFFLE(a, b, ODDS);
    const vector next_re = SHUFFLE(c, d, EVENS), next_im = SHUFFLE(c, d, ODDS);
    return angles(next_im * re - next_re * im, next_re * re + next_im * im);
}

danbi_status dsp_fm_demodulate_fire(const dsp_fm_demodulate_kernel *k, size_t n)
{
    const double full_scale = k->params.deviation > 0 ? 2 * M_PI * k->params.deviation / RATE_OF(k) : 1;
    const real gain = (real)(k->params.gain / full_scale);
    const size_t count = n * k->params.channels;
    const item *next = k->in + k->params.channels;
    size_t done = 0;
    for (; done + LANES <= count; done += LANES)
        store(k->out + done, gain * turns(k->in + done, next + done));

    item rest[2][LANES] = {0};
    memcpy(rest[0], k->in + done, (count - done) * sizeof(item));
    memcpy(rest[1], next + done, (count - done) * sizeof(item));
    const vector last = gain * turns(rest[0], rest[1]);
    memcpy(k->out + done, &last, (count - done) * sizeof(real));
    return DANBI_OK;
}
