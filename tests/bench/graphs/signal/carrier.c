// The source of the phase-locked loop.
#include "carrier.gen.h"

#include "floats.h"

static _Alignas(64) float parts[period];

danbi_status carrier_init(carrier_kernel *k)
{
    k->state = parts;
    make_carrier(parts);
    return DANBI_OK;
}

danbi_status carrier_fire(const carrier_kernel *k, size_t n)
{
    repeat_period(k->state, 2 * k->first, (float *)k->out, 2 * n);
    return DANBI_OK;
}
