// The source of a tone.
#include "tone.gen.h"

#include "tone.h"

static _Alignas(64) float samples[period];

danbi_status tone_init(tone_kernel *k)
{
    k->state = samples;
    make_tone(samples);
    return DANBI_OK;
}

danbi_status tone_fire(const tone_kernel *k, size_t n)
{
    repeat_period(k->state, k->first, k->out, n);
    return DANBI_OK;
}
