// The source of floats.
#include "samples.gen.h"

#include "floats.h"

static _Alignas(64) float samples[period];

danbi_status samples_init(samples_kernel *k)
{
    k->state = samples;
    make_period(samples);
    return DANBI_OK;
}

danbi_status samples_fire(const samples_kernel *k, size_t n)
{
    repeat_period(k->state, k->first, k->out, n);
    return DANBI_OK;
}
